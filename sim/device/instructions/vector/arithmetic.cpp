// Runs the instructions of tilecast_sim/vector.h.
#include "sim/device/instructions/vector/elements.h"
#include "sim/device/instructions/vector/loops.h"
#include "sim/device/instructions/vector/operands.h"
#include "sim/device/instructions/vector/rare_arithmetic.h"

namespace tilecast_sim::lanewise {
namespace {

bool is_one_of(Op op, std::initializer_list<Op> ops) {
  return std::ranges::find(ops, op) != ops.end();
}
bool is_logic(Op op) { return is_one_of(op, {Op::bit_and, Op::bit_or, Op::bit_not}); }
bool is_shift(Op op) {
  return is_one_of(op, {Op::shift_left, Op::shift_right, Op::shift_right_rounding});
}
bool reads_result(Op op) {
  return is_one_of(op, {Op::add_product, Op::scale_and_add, Op::scale_and_add_relu});
}

Family family_of(Op op, const Call& call) {
  if (is_logic(op)) return Family::logic;
  if (is_shift(op)) return Family::shift;
  if (op == Op::add_product && call.src1.tensor != nullptr) return Family::add_product;
  if (reads_result(op)) return Family::multiply_add;
  if (is_one_of(op, {Op::exp, Op::log, Op::sqrt, Op::exp_of_difference}))
    return Family::transcendental;
  if (call.src1.type == Type::other) return Family::unary;
  if (op == Op::divide) return Family::divide;
  if (call.src1.tensor == nullptr) return Family::with_scalar;
  if (op == Op::multiply) return Family::multiply;
  return is_one_of(op, {Op::maximum, Op::minimum}) ? Family::maximum : Family::add;
}

/// Whether a repeat may read, through the last operand, what an earlier one wrote.
bool accumulates(Op op, const Call& call) {
  if (reads_result(op)) return true;
  return call.src1.tensor != nullptr && call.dst.type != Type::i16 &&
         is_one_of(op, {Op::add, Op::subtract, Op::multiply, Op::maximum, Op::minimum, Op::add_relu,
                        Op::subtract_relu}) &&
         (call.layout.dst.repeat == 0 || call.layout.src1.repeat == 0);
}

Walk walk_of(Core& core, Op op, const Call& call, const Extent& extent) {
  const bool is_binary = call.src1.tensor != nullptr;
  const VectorOperand dst = walked("dst", Mode::write, call.dst, call.layout.dst);
  const VectorOperand src0 =
      walked(is_binary ? "src0" : "src", Mode::read, call.src0, call.layout.src0);
  const VectorOperand old = walked("dst", Mode::read, call.dst, call.layout.dst);
  if (!is_binary)
    return reads_result(op) ? Walk(core, {dst, src0, old}, extent)
                            : Walk(core, {dst, src0}, extent);
  const VectorOperand src1 = walked("src1", Mode::read, call.src1, call.layout.src1);
  return reads_result(op) ? Walk(core, {dst, src0, src1, old}, extent)
                          : Walk(core, {dst, src0, src1}, extent);
}

/// Logic works bit by bit, and a defined byte of zeros (for And) or ones (for Or) hides the other
/// source's.
void add_logic_flows(const Walk& walk, const Walk::Run& run, Op op, Type type, std::size_t source,
                     std::vector<Flow>& flows) {
  const auto flow_of = [&](std::uint64_t first, std::uint64_t end) {
    return Flow{&walk.access(0),      run.bit[0] + 8 * first,      1,
                &walk.access(source), run.bit[source] + 8 * first, 1,
                8 * (end - first)};
  };
  const std::uint64_t bytes = run.count * element_width(type) / 8;
  if (op == Op::bit_not) {
    flows.push_back(flow_of(0, bytes));
    return;
  }
  const std::size_t other = 3 - source;
  const auto* values = walk.data<std::uint8_t>(run, other);
  const auto hides = [&](std::uint64_t at) { return values[at] == (op == Op::bit_and ? 0 : 0xFF); };
  for (std::uint64_t first = 0, end = 0; first < bytes; first = end) {
    while (end < bytes && hides(end) == hides(first)) ++end;
    Flow& flow = flows.emplace_back(flow_of(first, end));
    if (!hides(first)) continue;
    flow.unless_defined = &walk.access(other);
    flow.unless_address = run.bit[other] + 8 * first;
  }
}

bool ignores_source(Op op, const Call& call) {
  const Type type = call.dst.type;
  if (call.src1.tensor != nullptr || !is_integer(type)) return false;
  const bool fills_with_zeros =
      op == Op::shift_left || (is_shift(op) && (type == Type::u16 || type == Type::u32));
  return (op == Op::multiply && call.src1.scalar == 0) ||
         (fills_with_zeros && call.src1.scalar == element_width(type));
}

bool issue(Walk& walk, Op op, const Call& call) {
  const bool is_bitwise = is_logic(op) && (op == Op::bit_not || call.src1.tensor != nullptr);
  const FlowsBy special([&](std::vector<Flow>& flows) {
    if (!is_bitwise) return;
    walk.for_each_run([&](const Walk::Run& run) {
      add_logic_flows(walk, run, op, call.dst.type, 1, flows);
      if (op != Op::bit_not) add_logic_flows(walk, run, op, call.dst.type, 2, flows);
    });
  });
  const bool is_special = is_bitwise || ignores_source(op, call);
  return walk.issue(call.name, family_of(op, call), call.site, accumulates(op, call),
                    is_special ? &special : nullptr);
}

/// In a multiply-add into half, the product overflows or saturates before the sum is taken.
void multiply_add_halves(Op op, bool saturates, float* to, const float* a, const float* b,
                         const float* old, std::size_t count) {
  const bool scales_result = op != Op::add_product;
  loop_for<float>(Op::multiply, false)(to, a, scales_result ? old : b, nullptr, count);
  limit_to_half_range(to, count, saturates);
  loop_for<float>(op == Op::scale_and_add_relu ? Op::add_relu : Op::add, false)(
      to, to, scales_result ? b : old, nullptr, count);
}

/// Adding 0 or multiplying by 1 is a common way to move 16-bit data of another type.
bool only_moves(Op op, const Call& call) {
  if (call.src1.tensor != nullptr || call.src1.type != Type::f16) return false;
  const float scalar = scalar_as<half>(call.src1);
  return (op == Op::add && scalar == 0) || (op == Op::multiply && scalar == 1);
}

void store_halves(Core& core, Op op, const Call& call, const float* results, std::uint16_t* to,
                  std::size_t count) {
  half_conversions().narrow(results, to, count);
  if (!has_special_halves(to, count)) return;
  const auto is_bfloat16_infinity = [](std::uint16_t bits) { return (bits & 0x7FFF) == 0x7F80; };
  if (only_moves(op, call) && std::any_of(to, to + count, is_bfloat16_infinity)) {
    core.warning(Check::precision, call.site,
                 "{} on half moves what looks like an infinity of bfloat16_t, which is a NaN as a "
                 "half and does not keep its bits",
                 call.name)
        .fix("move bits with Copy or DataCopy, or as int16_t");
  }
  core.registers.saturates_floats ? saturate(to, count) : unify_nans(to, count);
}

template <class T>
void run_loop(Core& core, const Walk& walk, Op op, const Call& call) {
  const Loop<T> loop = loop_for<T>(op, core.registers.saturates_integers);
  if (loop == nullptr) refuse_type(call.name, call.dst.type);
  Source<T> src0(walk, 1, call.src0);
  Source<T> src1(walk, 2, call.src1);
  Source<T> dst(walk, 0, reads_result(op) ? call.dst : Operand());
  walk.for_each_run([&](const Walk::Run& run) {
    for_each_piece(run.count, [&](std::size_t first, std::size_t count) {
      const T* a = src0.read(run, first, count);
      const T* b = src1.read(run, first, count);
      const T* old = dst.read(run, first, count);
      if constexpr (std::is_same_v<T, float>) {
        if (call.dst.type == Type::f16) {
          alignas(32) Piece<float> results;
          if (reads_result(op)) {
            multiply_add_halves(op, core.registers.saturates_floats, results.data(), a, b, old,
                                count);
          } else {
            loop(results.data(), a, b, old, count);
          }
          store_halves(core, op, call, results.data(), walk.data<std::uint16_t>(run, 0) + first,
                       count);
          return;
        }
      }
      loop(walk.data<T>(run, 0) + first, a, b, old, count);
    });
  });
}

/// Reports a shift that is out of range, and makes it one by the whole width.
void limit_shift(Core& core, Call& call) {
  const std::uint32_t width = element_width(call.dst.type);
  if (call.src1.scalar <= width) return;
  core.error(Check::bad_parameter, call.site, "{} shifts by {} bits, but this type allows 0 to {}",
             call.name,
             width == 16 ? scalar_as<std::int16_t>(call.src1) : scalar_as<std::int32_t>(call.src1),
             width)
      .fix("keep the shift within the width of the type");
  call.src1.scalar = width;
}

template <class T>
void fill(const Walk& walk, T value) {
  walk.for_each_run(
      [&](const Walk::Run& run) { std::fill_n(walk.data<T>(run, 0), run.count, value); });
}

bool& saturation_flag(Registers& registers, AscendC::SaturationMode mode) {
  if (mode == AscendC::SaturationMode::INT) return registers.saturates_integers;
  return mode == AscendC::SaturationMode::CAST ? registers.saturates_casts
                                               : registers.saturates_floats;
}

/// And and Or work on 16-bit words whatever the type, and Not on whole elements.
Type logic_type(Op op, Type given) {
  const std::uint32_t width = op == Op::bit_not ? element_width(given) : 16;
  if (width == 8) return Type::i8;
  return width == 16 ? Type::u16 : Type::u32;
}

Walk walk_of_result(Core& core, const Call& call) {
  return {core,
          {walked("dst", Mode::write, call.dst, call.layout.dst)},
          take_lanes(core, call.layout.lanes, element_width(call.dst.type), call.name, call.site)};
}

}  // namespace

void compute(Op op, const Call& given) {
  Core& core = Core::enter(given.site);
  Call call = given;
  const bool has_registers = core.architecture().has_vector_registers;
  if (!has_registers) {
    if (is_logic(op)) call.dst.type = call.src0.type = logic_type(op, call.dst.type);
    if (is_logic(op) && op != Op::bit_not) call.src1.type = Type::u16;
    if (is_shift(op)) limit_shift(core, call);
  } else if (op == Op::bit_not && !is_integer(call.dst.type)) {
    call.dst.type = call.src0.type = logic_type(op, call.dst.type);
  }
  if (lacks_strided_form(core, call, call.dst.type)) return;
  const Extent extent =
      take_lanes(core, call.layout.lanes, element_width(call.dst.type), call.name, call.site);
  Walk walk = walk_of(core, op, call, extent);
  if (!issue(walk, op, call)) return;
  if (has_registers && compute_rare(core.registers, walk, op, call)) return;
  switch (call.dst.type) {
    case Type::i8:
      return run_loop<std::int8_t>(core, walk, op, call);
    case Type::i16:
      return run_loop<std::int16_t>(core, walk, op, call);
    case Type::u16:
      return run_loop<std::uint16_t>(core, walk, op, call);
    case Type::i32:
      return run_loop<std::int32_t>(core, walk, op, call);
    case Type::u32:
      return run_loop<std::uint32_t>(core, walk, op, call);
    case Type::f16:
    case Type::f32:
      return run_loop<float>(core, walk, op, call);
    default:
      refuse_type(call.name, call.dst.type);
  }
}

void duplicate(const Call& given) {
  Call call = given;
  Core& core = Core::enter(call.site);
  if (lacks_strided_form(core, call, call.dst.type)) return;
  // Of 4-bit elements, the value is a pair, and the count is of pairs.
  if (element_width(call.dst.type) == 4) call.dst.type = Type::u8;
  Walk walk = walk_of_result(core, call);
  if (!walk.issue(call.name, Family::move, call.site)) return;
  if (element_width(call.dst.type) == 16) {
    fill(walk, scalar_as<std::uint16_t>(call.src0));
  } else if (element_width(call.dst.type) == 32) {
    fill(walk, scalar_as<std::uint32_t>(call.src0));
  } else if (element_width(call.dst.type) == 8) {
    fill(walk, scalar_as<std::uint8_t>(call.src0));
  } else {
    fill(walk, call.src0.scalar);
  }
}

bool saturates(AscendC::SaturationMode mode, Site site) {
  return saturation_flag(Core::enter(site).registers, mode);
}

void set_saturation(AscendC::SaturationMode mode, bool on, Site site) {
  Registers& registers = Core::enter(site).registers;
  saturation_flag(registers, mode) = on;
  registers.saturation_origin = {"SetSaturationFlag", site};
}

}  // namespace tilecast_sim::lanewise
