// Runs the instructions of tilecast_sim/vector.h.
#include "sim/device/instructions/vector/loops.h"
#include "sim/device/instructions/vector/operands.h"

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
  if (is_one_of(op, {Op::exp, Op::log, Op::sqrt})) return Family::transcendental;
  if (call.src1.type == Type::other) return Family::unary;
  if (call.src1.tensor == nullptr) return Family::with_scalar;
  if (op == Op::multiply) return Family::multiply;
  if (op == Op::divide) return Family::divide;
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
void add_logic_flows(const Walk& walk, const Walk::Run& run, Op op, std::size_t source,
                     std::vector<Flow>& flows) {
  const auto flow_of = [&](std::uint64_t first, std::uint64_t end) {
    return Flow{&walk.access(0),      run.bit[0] + 8 * first,      1,
                &walk.access(source), run.bit[source] + 8 * first, 1,
                8 * (end - first)};
  };
  const std::uint64_t bytes = 2 * run.count;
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
  if (call.src1.tensor != nullptr || type == Type::f16 || type == Type::f32) return false;
  const bool fills_with_zeros =
      op == Op::shift_left || (is_shift(op) && (type == Type::u16 || type == Type::u32));
  return (op == Op::multiply && call.src1.scalar == 0) ||
         (fills_with_zeros && call.src1.scalar == element_width(type));
}

bool issue(Walk& walk, Op op, const Call& call) {
  const FlowsBy special([&](std::vector<Flow>& flows) {
    if (!is_logic(op)) return;
    walk.for_each_run([&](const Walk::Run& run) {
      add_logic_flows(walk, run, op, 1, flows);
      if (op != Op::bit_not) add_logic_flows(walk, run, op, 2, flows);
    });
  });
  const bool is_special = is_logic(op) || ignores_source(op, call);
  return walk.issue(call.name, family_of(op, call), call.site, accumulates(op, call),
                    is_special ? &special : nullptr);
}

template <class T>
void run_loop(const Core& core, const Walk& walk, Op op, const Call& call) {
  const Loop<T> loop = loop_for<T>(op, core.registers.saturates_integers);
  if (loop == nullptr) refuse_type(call.name, call.dst.type);
  Source<T> a(walk, 1, call.src0);
  Source<T> b(walk, 2, call.src1);
  Source<T> old(walk, 0, reads_result(op) ? call.dst : Operand());
  walk.for_each_run([&](const Walk::Run& run) {
    for_each_piece(run.count, [&](std::size_t first, std::size_t count) {
      const auto compute_into = [&](T* to) {
        loop(to, a.read(run, first, count), b.read(run, first, count), old.read(run, first, count),
             count);
      };
      if constexpr (std::is_same_v<T, float>) {
        if (call.dst.type == Type::f16) {
          alignas(32) Piece<float> results;
          std::uint16_t* to = walk.data<std::uint16_t>(run, 0) + first;
          compute_into(results.data());
          half_conversions().narrow(results.data(), to, count);
          if (core.registers.saturates_floats) saturate(to, count);
          return;
        }
      }
      compute_into(walk.data<T>(run, 0) + first);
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

template <class T, class Sum>
void fill_counting(const Walk& walk, const Operand& start) {
  const auto base = static_cast<Sum>(scalar_as<T>(start));
  walk.for_each_run([&](const Walk::Run& run) {
    T* to = walk.data<T>(run, 0);
    const auto first = static_cast<std::int32_t>(run.repeat * walk.lanes_in_repeat() + run.lane);
    const auto count = static_cast<std::int32_t>(run.count);
    for (std::int32_t i = 0; i < count; ++i)
      to[i] = static_cast<T>(base + static_cast<Sum>(first + i));
  });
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
  if (is_logic(op)) call.dst.type = call.src0.type = Type::u16;
  if (is_logic(op) && op != Op::bit_not) call.src1.type = Type::u16;
  if (is_shift(op)) limit_shift(core, call);
  const Extent extent =
      take_lanes(core, call.layout.lanes, element_width(call.dst.type), call.name, call.site);
  Walk walk = walk_of(core, op, call, extent);
  if (!issue(walk, op, call)) return;
  switch (call.dst.type) {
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

void duplicate(const Call& call) {
  Walk walk = walk_of_result(Core::enter(call.site), call);
  if (!walk.issue(call.name, Family::move, call.site)) return;
  if (element_width(call.dst.type) == 16) {
    fill(walk, scalar_as<std::uint16_t>(call.src0));
  } else if (element_width(call.dst.type) == 32) {
    fill(walk, scalar_as<std::uint32_t>(call.src0));
  } else {
    refuse_type(call.name, call.dst.type);
  }
}

void count_up(const Call& call) {
  Walk walk = walk_of_result(Core::enter(call.site), call);
  if (!walk.issue(call.name, Family::with_scalar, call.site)) return;
  switch (call.dst.type) {
    case Type::i16:
      return fill_counting<std::uint16_t, std::uint32_t>(walk, call.src0);
    case Type::i32:
      return fill_counting<std::uint32_t, std::uint32_t>(walk, call.src0);
    case Type::f16:
      return fill_counting<half, float>(walk, call.src0);
    case Type::f32:
      return fill_counting<float, float>(walk, call.src0);
    default:
      refuse_type(call.name, call.dst.type);
  }
}

bool& saturation_flag(AscendC::SaturationMode mode, Site site) {
  Registers& registers = Core::enter(site).registers;
  if (mode == AscendC::SaturationMode::INT) return registers.saturates_integers;
  return mode == AscendC::SaturationMode::CAST ? registers.saturates_casts
                                               : registers.saturates_floats;
}

}  // namespace tilecast_sim::lanewise
