#include "sim/device/instructions/vector/rare_arithmetic.h"

#include <cmath>
#include <complex>

#include "sim/device/instructions/vector/conversions.h"
#include "sim/device/instructions/vector/elements.h"
#include "sim/device/instructions/vector/loops.h"
#include "sim/device/instructions/vector/operands.h"
#include "tilecast_sim/a5/arithmetic.h"

namespace tilecast_sim::lanewise {
namespace {

__extension__ using Bits = unsigned __int128;

/// Only a product of two uint64_t can leave Whole. It then keeps its low bits and stays too large.
Whole product(Whole a, Whole b) {
  const Bits bits = static_cast<Bits>(a) * static_cast<Bits>(b);
  return static_cast<Whole>(a > 0 && b > 0 && bits >> 126 != 0 ? (bits << 64 >> 64) | Bits{1} << 64
                                                               : bits);
}

Whole whole_lane(Op op, Whole a, Whole b, Whole old) {
  const int places = static_cast<int>(b < 0 || b > 64 ? 64 : b);
  // clang-format off
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return product(a, b);
    case Op::divide: return b == 0 ? -1 : a / b;
    case Op::reciprocal: return a == 0 ? -1 : 1 / a;
    case Op::maximum: return std::max(a, b);
    case Op::minimum: return std::min(a, b);
    case Op::bit_and: return a & b;
    case Op::bit_or: return a | b;
    case Op::bit_xor: return a ^ b;
    case Op::bit_not: return ~a;
    case Op::shift_left: return static_cast<Whole>(static_cast<Bits>(a) << places);
    case Op::shift_right: return a >> places;
    case Op::shift_right_rounding: return (a + (Whole{1} << places >> 1)) >> places;
    case Op::absolute: return a < 0 ? -a : a;
    case Op::negate: return -a;
    case Op::relu: return std::max<Whole>(a, 0);
    case Op::add_relu: return a + b;
    case Op::subtract_relu: return a - b;
    case Op::add_product: return old + product(a, b);
    case Op::scale_and_add:
    case Op::scale_and_add_relu: return product(old, a) + b;
    default: throw std::logic_error("tilecast does not simulate this call on integers");
  }
  // clang-format on
}

/// Rounding the double again could go wrong for float, which has an instruction of its own.
double fused(Type type, double a, double b, double c) {
  if (type != Type::f32) return std::fma(a, b, c);
  return std::fma(static_cast<float>(a), static_cast<float>(b), static_cast<float>(c));
}

double real_lane(Op op, Type type, double a, double b, double old) {
  // clang-format off
  switch (op) {
    case Op::negate: return -a;
    // The product is a float, whose ties then round away from zero.
    case Op::multiply_and_cast: return static_cast<float>(a * b) * (1 + 0x1p-40);
    case Op::absolute_difference: return std::fabs(a - b);
    case Op::exp_of_difference: return std::exp(static_cast<float>(a - b));
    case Op::add_product: return fused(type, a, b, old);
    case Op::scale_and_add: return fused(type, old, a, b);
    case Op::scale_and_add_relu: return std::max(fused(type, old, a, b), 0.0);
    default: break;
  }
  // clang-format on
  const auto x = static_cast<float>(a);
  const auto y = static_cast<float>(b);
  float result = 0;
  loop_for<float>(op, false)(&result, &x, &y, nullptr, 1);
  return result;
}

std::complex<float> complex_lane(Op op, std::complex<float> a, std::complex<float> b) {
  if (op == Op::add) return a + b;
  if (op == Op::subtract) return a - b;
  if (op == Op::divide) return a / b;
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

bool is_among(Op op, std::initializer_list<Op> ops) {
  return std::ranges::find(ops, op) != ops.end();
}

bool flushes(Op op, const Call& call) {
  return !call.keeps_subnormals && is_among(op, {Op::divide, Op::exp, Op::log, Op::sqrt, Op::rsqrt,
                                                 Op::reciprocal, Op::exp_of_difference});
}

bool has_loop(Op op, const Call& call) {
  const Type type = call.dst.type;
  if (call.scalar_is_first) return false;
  if (type == Type::f16 || type == Type::f32) return op < Op::add_product && !flushes(op, call);
  return (type == Type::i16 || type == Type::i32) &&
         is_among(op, {Op::add, Op::subtract, Op::multiply, Op::maximum, Op::minimum});
}

/// The elements of one run of a source. A scalar gives the same one each time.
struct Elements {
  Whole whole(std::size_t i) const {
    return type == Type::other ? 0 : load_whole(type, data, i * step);
  }
  double real(std::size_t i) const {
    return type == Type::other ? 0 : load_real(type, data, i * step);
  }
  std::complex<float> complex(std::size_t i) const {
    return {static_cast<float>(load_real(part_of(type), data, 2 * i * step)),
            static_cast<float>(load_real(part_of(type), data, 2 * i * step + 1))};
  }

  Type type;
  const void* data;
  std::size_t step;
};

struct RunOfLanes {
  Op op;
  Type type;
  void* to;
  Elements a;
  Elements b;
  std::size_t count;
};

void compute_wholes(const RunOfLanes& it, bool saturates) {
  const bool rectifies = is_among(it.op, {Op::add_relu, Op::subtract_relu, Op::scale_and_add_relu});
  const bool may_saturate = is_among(it.op, {Op::add, Op::subtract, Op::multiply, Op::add_relu,
                                             Op::subtract_relu, Op::absolute, Op::negate});
  for (std::size_t i = 0; i < it.count; ++i) {
    const Whole result =
        whole_lane(it.op, it.a.whole(i), it.b.whole(i), load_whole(it.type, it.to, i));
    store_whole(it.type, it.to, i, result, saturates && may_saturate);
    if (rectifies && load_whole(it.type, it.to, i) < 0) store_whole(it.type, it.to, i, 0, false);
  }
}

void compute_reals(const RunOfLanes& it, bool saturates, bool flushes_subnormals) {
  const double least = !flushes_subnormals ? 0 : it.type == Type::f16 ? 0x1p-14 : 0x1p-126;
  const auto flushed = [least](double x) { return std::fabs(x) < least ? std::copysign(0, x) : x; };
  for (std::size_t i = 0; i < it.count; ++i) {
    const double result = real_lane(it.op, it.type, flushed(it.a.real(i)), flushed(it.b.real(i)),
                                    load_real(it.type, it.to, i));
    store_real(it.type, it.to, i, flushed(result), saturates);
  }
}

void compute_complex(const RunOfLanes& it, bool saturates) {
  for (std::size_t i = 0; i < it.count; ++i) {
    if (!is_complex(it.type)) {
      store_real(it.type, it.to, i, std::abs(it.a.complex(i)), saturates);
      continue;
    }
    const std::complex<float> result = complex_lane(it.op, it.a.complex(i), it.b.complex(i));
    store_real(part_of(it.type), it.to, 2 * i, result.real(), saturates);
    store_real(part_of(it.type), it.to, 2 * i + 1, result.imag(), saturates);
  }
}

}  // namespace

bool compute_rare(const Registers& registers, const Walk& walk, Op op, const Call& call) {
  if (has_loop(op, call) && !is_complex(call.src0.type)) return false;
  walk.for_each_run([&](const Walk::Run& run) {
    const auto elements = [&](const Operand& operand, std::size_t index) -> Elements {
      if (operand.tensor == nullptr) return {operand.type, &operand.scalar, 0};
      return {operand.type, walk.data<std::byte>(run, index), 1};
    };
    RunOfLanes it = {op,
                     call.dst.type,
                     walk.data<std::byte>(run, 0),
                     elements(call.src0, 1),
                     elements(call.src1, 2),
                     run.count};
    if (call.scalar_is_first) std::swap(it.a, it.b);
    if (is_complex(call.src0.type)) return compute_complex(it, registers.saturates_floats);
    if (is_integer(it.type)) return compute_wholes(it, registers.saturates_integers);
    compute_reals(it, registers.saturates_floats, flushes(op, call));
  });
  return true;
}

void truncate(AscendC::RoundMode mode, const Call& call) {
  Core& core = Core::enter(call.site);
  const Type type = call.dst.type;
  Walk walk(core,
            {walked("dst", Mode::write, call.dst, {}), walked("src", Mode::read, call.src0, {})},
            take_lanes(core, call.layout.lanes, element_width(type), call.name, call.site));
  if (!walk.issue(call.name, Family::cast, call.site)) return;
  walk.for_each_run([&](const Walk::Run& run) {
    for (std::size_t i = 0; i < run.count; ++i) {
      const auto value = static_cast<float>(load_real(type, walk.data<std::byte>(run, 1), i));
      float whole = 0;
      convert({Type::f32, Type::f32, mode}, &value, &whole, 1);
      store_real(type, walk.data<std::byte>(run, 0), i, std::copysign(whole, value));
    }
  });
}

void multiply_long(const Operand& high, const Call& call) {
  Core& core = Core::enter(call.site);
  const Type type = call.dst.type;
  Walk walk(core,
            {walked("dst0", Mode::write, call.dst, {}), walked("src0", Mode::read, call.src0, {}),
             walked("src1", Mode::read, call.src1, {}), walked("dst1", Mode::write, high, {})},
            take_lanes(core, call.layout.lanes, element_width(type), call.name, call.site));
  const FlowsBy both([&](std::vector<Flow>& flows) {
    walk.for_each_run([&](const Walk::Run& run) {
      for (const std::size_t source : {1, 2}) {
        Flow flow = flows.emplace_back(walk.flow(run, source, 0, run.count));
        flow.to = &walk.access(3);
        flow.to_address = run.bit[3];
        flows.push_back(flow);
      }
    });
  });
  if (!walk.issue(call.name, Family::multiply, call.site, false, &both)) return;
  walk.for_each_run([&](const Walk::Run& run) {
    const auto data = [&](std::size_t operand) { return walk.data<std::byte>(run, operand); };
    for (std::size_t i = 0; i < run.count; ++i) {
      const Whole result = load_whole(type, data(1), i) * load_whole(type, data(2), i);
      store_whole(type, data(0), i, result, false);
      store_whole(type, data(3), i, result >> 32, false);
    }
  });
}

}  // namespace tilecast_sim::lanewise
