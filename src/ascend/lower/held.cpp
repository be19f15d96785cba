#include "ascend/lower/held.h"

#include "core/float16.h"
#include "formula/scalar.h"

namespace tilecast::ascend::lowering {
namespace {

Lane lane_of(DType type) {
  switch (type) {
    case DType::f32:
      return Lane::f32;
    case DType::f16:
      return Lane::f16;
    case DType::bf16:
      return Lane::bf16;
    case DType::i16:
      return Lane::i16;
    default:
      return size_of(type) == 1 ? Lane::u16 : Lane::i32;
  }
}

Lane byte_lane(DType type) { return type == DType::i8 ? Lane::i8 : Lane::u8; }

Term for_bytes(Term scalar) {
  scalar.bits = 8;
  return scalar;
}

Term to_halves(const Term& bytes, DType type) {
  return cast(bytes.as(byte_lane(type)), Lane::f16, Rounding::none);
}

Term to_bytes(const Term& halves, DType type) {
  return cast(halves, byte_lane(type), Rounding::rint).as(Lane::u16);
}

void set_truth(Held& held, const Term& loose) {
  held.loose = loose;
  held.mask = loose > 0.0;
}

Held byte_constant(Builder& builder, const Element& value, DType type) {
  const std::int64_t number = formula::integer_in(value, type);
  const auto byte = static_cast<std::uint8_t>(number);
  const auto word = [&](std::uint32_t bits) {
    return for_bytes(builder.constant_bits(Lane::u16, bits));
  };
  Held held = {.type = type,
               .stored = word(byte * 0x0101U),
               .exact = builder.constant(Lane::f16, static_cast<double>(number)),
               .planes = {word(byte), word(byte * 0x0100U), word(byte)}};
  if (type == DType::boolean) set_truth(held, *held.exact);
  return held;
}

}  // namespace

Held hold_input(Builder& builder, int index, DType type) {
  const Term input = builder.input(index, lane_of(type));
  if (type == DType::boolean) return from_any_bytes(input);
  if (size_of(type) < 8) return from_stored(type, input);
  const auto words = [&](Opcode which) {
    return builder.call({which, Lane::i32, Lane::i32, 0, 32, -1, 0}, {input}, 32);
  };
  const Term low = words(Opcode::low_words);
  return from_words(type, low, words(Opcode::high_words));
}

Held hold_constant(Builder& builder, const Element& value, DType type) {
  if (size_of(type) == 1) return byte_constant(builder, value, type);
  const auto words = value_in<std::array<std::uint32_t, 2>>(value);
  const Term low = builder.constant_bits(lane_of(type), words[0]);
  if (size_of(type) == 8) return from_words(type, low, builder.constant_bits(Lane::i32, words[1]));
  Held held = from_stored(type, low);
  if (type == DType::f32) {
    const auto number = value_in<float>(value);
    held.rounded = builder.constant(Lane::f16, number);
    if (f16_to_f32(f32_to_f16(number)) == number) held.exact = held.rounded;
  }
  return held;
}

Held hold_uniform(Builder& builder, int index, DType type) {
  const Term low = builder.uniform(lane_of(type), 2 * index);
  if (size_of(type) == 8) return from_words(type, low, builder.uniform(Lane::i32, 2 * index + 1));
  if (type == DType::f32) {
    return {.type = type, .stored = low, .rounded = cast(low, Lane::f16, Rounding::rint)};
  }
  if (size_of(type) > 1) return from_stored(type, low);
  const Term byte = for_bytes(low);
  Held held = from_planes(type == DType::boolean ? DType::u8 : type, byte, byte << 8);
  held.planes.top = byte;
  held.origin = Origin::stored;
  return type == DType::boolean ? from_any_bytes(held.stored) : held;
}

Term stored_form(const Held& held) {
  if (size_of(held.type) < 8) return held.stored;
  const Action join = {Opcode::join_words, Lane::i32, Lane::i32, 0, 32, -1, 0};
  return held.stored.builder->call(join, {held.stored, held.high}, 64);
}

Held from_stored(DType type, const Term& stored) {
  Held held = {type, stored.as(lane_of(type))};
  if (type == DType::f16) held.exact = held.stored;
  if (size_of(type) > 1) return held;
  stored.builder->untie(stored);
  held.exact = to_halves(stored, type);
  held.planes = {held.stored, held.stored & 0xFF00, held.stored >> 8};
  if (type == DType::boolean) set_truth(held, *held.exact);
  return held;
}

Held from_words(DType type, const Term& low, const Term& high) {
  return {type, low.as(Lane::i32), high.as(Lane::i32)};
}

Held from_halves(DType type, const Term& halves) {
  if (type == DType::f16) return from_stored(type, halves);
  Held held = from_stored(
      type, type == DType::f32 ? cast(halves, Lane::f32, Rounding::none) : to_bytes(halves, type));
  held.exact = halves;
  held.rounded = halves;
  held.origin = Origin::halves;
  return held;
}

Held from_planes(DType type, const Term& low, const Term& high) {
  Held held = from_stored(type, (low & 0x00FF) | high);
  held.planes = {low, high, high >> 8};
  held.origin = Origin::planes;
  return held;
}

Held from_mask(const Mask& mask) {
  const Term one = mask.bits.builder->constant(Lane::f16, 1);
  Held held = from_halves(DType::boolean, select(mask, one, 0.0));
  held.loose = *held.exact;
  held.mask = mask;
  held.origin = Origin::mask;
  return held;
}

Held from_any_bytes(const Term& bytes) {
  const Term loose = to_halves(bytes, DType::u8);
  Held held = from_halves(DType::boolean, min(loose, 1.0));
  set_truth(held, loose);
  held.origin = Origin::stored;
  return held;
}

}  // namespace tilecast::ascend::lowering
