#include "ascend/lower/native.h"

#include "ascend/lower/steps.h"
#include "formula/scalar.h"

namespace tilecast::ascend::lowering {
namespace {

/// For bool and the integers of up to 32 bits.
Lane whole_lane(DType type) {
  if (size_of(type) == 1) return type == DType::i8 ? Lane::i8 : Lane::u8;
  return type == DType::i16 ? Lane::i16 : Lane::i32;
}

bool is_short_whole(DType type) { return !formula::is_float(type) && type != DType::i64; }

Term low_bits(const Term& term, Lane lane) {
  Term view = term.as(lane);
  view.bits = lane_bits(lane);
  return view;
}

Held is_not_zero(const Term& whole) { return from_mask(~equal(whole, 0.0)); }

std::optional<Held> between_wholes(const Held& a, DType to) {
  if (to == DType::boolean) return a.type == to ? a : is_not_zero(a.stored);
  const Lane lane = whole_lane(to);
  const Term value = a.stored.builder->tensor(a.stored);
  if (size_of(to) <= size_of(a.type)) return from_stored(to, low_bits(value, lane));
  const Lane without_sign = to == DType::i16 ? Lane::u16 : Lane::u32;
  return from_stored(to, cast(value, value.lane == Lane::u8 ? without_sign : lane, Rounding::none));
}

/// Mul takes no bytes, but the low byte of a product depends on the low bytes alone.
Term byte_product(const Term& a, const Term& b) {
  return low_bits(low_bits(a, Lane::i16) * low_bits(b, Lane::i16), a.lane);
}

std::optional<Term> byte_arithmetic(Primitive primitive, const Term& a, const Term& b) {
  switch (primitive) {
    case Primitive::add:
      return a + b;
    case Primitive::subtract:
      return a - b;
    case Primitive::multiply:
      return byte_product(a, b);
    case Primitive::negate:
      return 0.0 - a;
    case Primitive::minimum:
      return min(a, b);
    case Primitive::maximum:
      return max(a, b);
    default:
      return std::nullopt;
  }
}

/// One step between two roundings to bf16 gives what it would by way of f32.
std::optional<Held> bf16_step(std::span<const formula::Step> steps, std::span<const Held> earlier,
                              const formula::Step& step) {
  if (step.type != DType::f32 || step.primitive < Primitive::add ||
      step.primitive > Primitive::multiply)
    return std::nullopt;
  std::array<Term, 2> narrow;
  for (std::size_t i = 0; i < narrow.size(); ++i) {
    const formula::Step& widening = steps[step.operands.at(i)];
    if (widening.primitive != Primitive::cast || steps[widening.operands[0]].type != DType::bf16)
      return std::nullopt;
    narrow.at(i) = earlier[widening.operands[0]].stored;
  }
  const Opcode opcode = step.primitive == Primitive::add        ? Opcode::add
                        : step.primitive == Primitive::subtract ? Opcode::sub
                                                                : Opcode::mul;
  const Action action = {opcode, Lane::bf16, Lane::bf16, 0, 16, -1, 0};
  return from_stored(DType::bf16, narrow[0].builder->call(action, {narrow[0], narrow[1]}, 16));
}

std::optional<Held> native_leaf(Builder& builder, const formula::Step& step) {
  if (size_of(step.type) != 1 || step.primitive == Primitive::constant) return std::nullopt;
  const Lane lane = whole_lane(step.type);
  const Term byte = step.primitive == Primitive::input ? builder.input(step.index, lane)
                                                       : builder.uniform(lane, 2 * step.index);
  return step.type == DType::boolean ? is_not_zero(byte) : from_stored(step.type, byte);
}

}  // namespace

std::optional<Held> native_step(Builder& builder, std::span<const formula::Step> steps,
                                std::span<const Held> earlier) {
  const formula::Step& step = steps[earlier.size()];
  const Primitive primitive = step.primitive;
  if (step.operands[0] == formula::kNoStep) return native_leaf(builder, step);
  const Held& a = earlier[step.operands[0]];
  const Held& b = step.operands[1] == formula::kNoStep ? a : earlier[step.operands[1]];
  if (primitive == Primitive::cast && step.type == DType::bf16)
    return bf16_step(steps, earlier, steps[step.operands[0]]);
  if (!is_short_whole(a.type)) return std::nullopt;
  if (primitive == Primitive::cast)
    return is_short_whole(step.type) ? between_wholes(a, step.type) : std::nullopt;
  if (primitive >= Primitive::less && primitive <= Primitive::not_equal)
    return from_mask(test_lanes(primitive, a.stored, b.stored));
  if (primitive == Primitive::where && size_of(step.type) == 1) {
    const Term& no = earlier[step.operands[2]].stored;
    return from_stored(step.type, select(convert(a, DType::boolean).mask, b.stored, no));
  }
  if (!is_byte(a.type)) return std::nullopt;
  const std::optional<Term> byte = byte_arithmetic(primitive, a.stored, b.stored);
  return byte ? std::optional(from_stored(a.type, *byte)) : std::nullopt;
}

Held in_native_form(Held held) {
  if (size_of(held.type) != 1) return held;
  if (held.origin == Origin::mask)
    held.stored = select(held.mask, held.stored.builder->constant(Lane::u8, 1), 0.0);
  held.stored = held.stored.as(whole_lane(held.type));
  return held;
}

}  // namespace tilecast::ascend::lowering
