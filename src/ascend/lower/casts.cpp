// The chip has casts for few pairs of types, and those to integers saturate, with 0 for NaN.
#include "ascend/lower/steps.h"
#include "ascend/lower/word_pairs.h"
#include "formula/scalar.h"

namespace tilecast::ascend::lowering {
namespace {

Held to_f32(const Held& a) {
  if (a.type == DType::f32) return a;
  if (a.exact) return from_halves(DType::f32, *a.exact);
  if (a.type == DType::i64) return from_stored(DType::f32, pair_to_float(a));
  const Rounding rounding = a.type == DType::i32 ? Rounding::rint : Rounding::none;
  Held held = from_stored(DType::f32, cast(a.stored, Lane::f32, rounding));
  if (a.type == DType::i16) held.rounded = cast(a.stored, Lane::f16, Rounding::rint);
  return held;
}

Held to_float(const Held& a, DType to) {
  const Held wide = to_f32(a);
  if (to == DType::f32) return wide;
  if (to == DType::f16 && wide.rounded) return from_stored(to, *wide.rounded);
  return from_stored(to,
                     cast(wide.stored, to == DType::f16 ? Lane::f16 : Lane::bf16, Rounding::rint));
}

/// To i16 or i32, from a float or a type that fits.
Held truncate_to_word(const Held& a, DType to) {
  const Term real = a.exact ? *a.exact : to_f32(a).stored;
  return from_stored(to, cast(real, to == DType::i16 ? Lane::i16 : Lane::i32, Rounding::trunc));
}

Held float_to_integer(const Held& a, DType to) {
  if (to == DType::i64) return float_to_pair(to_f32(a).stored);
  if (!is_byte(to)) return truncate_to_word(a, to);
  // Rounding towards zero keeps the whole part of any number that a byte can hold.
  const Term halves = a.exact ? *a.exact : cast(to_f32(a).stored, Lane::f16, Rounding::trunc);
  return from_stored(to, cast(halves, to == DType::i8 ? Lane::i8 : Lane::u8, Rounding::trunc));
}

Held wrap_to_byte(const Held& a, DType to) {
  if (a.type == DType::boolean) return from_halves(to, *a.exact);
  if (is_byte(a.type)) {
    return a.origin == Origin::planes ? from_planes(to, a.planes.low, a.planes.high)
                                      : from_stored(to, a.stored);
  }
  Term byte = a.stored & 0xFF;
  if (a.type != DType::i16) byte = cast(byte, Lane::i16, Rounding::none);
  return from_stored(to, from_halves(DType::u8, cast(byte, Lane::f16, Rounding::rint)).stored);
}

Held wrap(const Held& a, DType to) {
  if (is_byte(to)) return wrap_to_byte(a, to);
  if (to == DType::i64) {
    const Term low = convert(a, DType::i32).stored;
    return from_words(to, low, low >> 31);
  }
  if (size_of(a.type) < size_of(to)) return truncate_to_word(a, to);
  if (to == DType::i32) return from_stored(to, a.stored);
  return from_stored(to, cast((a.stored << 16) >> 16, Lane::i16, Rounding::none));
}

Held to_bool(const Held& a) {
  if (is_byte(a.type)) return from_any_bytes(a.stored);
  const Held value = formula::is_float(a.type) ? to_f32(a) : a;
  return from_mask(
      test(Primitive::not_equal, value, hold_constant(*a.stored.builder, {}, value.type)));
}

}  // namespace

Held convert(const Held& a, DType to) {
  if (a.type == to) return a;
  if (a.type == DType::f64 || to == DType::f64) refuse(Primitive::cast, DType::f64);
  if (to == DType::boolean) return to_bool(a);
  if (formula::is_float(to)) return to_float(a, to);
  return formula::is_float(a.type) ? float_to_integer(a, to) : wrap(a, to);
}

}  // namespace tilecast::ascend::lowering
