#include "ascend/lower/exponentials.h"
#include "ascend/lower/maths.h"
#include "ascend/lower/maths_tools.h"
#include "ascend/lower/steps.h"

namespace tilecast::ascend::lowering {
namespace {

/// For f32 and f16 alike. Max and Min spread NaN.
Term arithmetic(Primitive primitive, const Term& a, const Term& b) {
  switch (primitive) {
    case Primitive::add:
      return a + b;
    case Primitive::subtract:
      return a - b;
    case Primitive::multiply:
      return a * b;
    case Primitive::minimum:
      return min(a, b);
    case Primitive::maximum:
      return max(a, b);
    case Primitive::negate:
      return -a;
    default:
      return abs(a);
  }
}

/// f32 has more than twice the digits of f16, so one such step in f16 rounds as it would by way of
/// f32.
Held rounding_step(Primitive primitive, const Held& a, const Held& b) {
  Held held = from_stored(DType::f32, arithmetic(primitive, a.stored, b.stored));
  if (a.exact && b.exact) held.rounded = arithmetic(primitive, *a.exact, *b.exact);
  return held;
}

bool is_one(const Held& a) { return a.stored.is_constant() && value_of(a.stored) == 1; }

Held sum(const Held& a, const Held& b) {
  if (a.plus_one && is_one(b)) return from_stored(DType::f32, *a.plus_one);
  if (b.plus_one && is_one(a)) return from_stored(DType::f32, *b.plus_one);
  return rounding_step(Primitive::add, a, b);
}

/// Adding 1 drops the low bits of a small result, so the calls that keep them are not needed then.
Held maths_step(Primitive primitive, const Held& a, const Held& b) {
  Held held = from_stored(DType::f32, lower_maths(primitive, a.stored, b.stored));
  if (primitive == Primitive::tanh) held.plus_one = one_plus_tanh(a.stored);
  if (primitive == Primitive::erf) held.plus_one = one_plus_erf(a.stored);
  return held;
}

/// A step that picks an operand or its sign gives the same before a rounding and after it.
Held picking_step(Primitive primitive, const Held& a, const Held& b) {
  Held held = from_stored(DType::f32, arithmetic(primitive, a.stored, b.stored));
  if (a.rounded && b.rounded) held.rounded = arithmetic(primitive, *a.rounded, *b.rounded);
  if (a.exact && b.exact) held.exact = held.rounded;
  return held;
}

Held whole(const Held& a, Rounding rounding) {
  return from_stored(DType::f32, cast(a.stored, Lane::f32, rounding));
}

/// Even the least number is scaled past 1, while 0 and NaN stay.
Held float_sign(const Held& a) {
  return from_stored(DType::f32, min(max(a.stored * 0x1p100 * 0x1p100, -1.0), 1.0));
}

}  // namespace

Held float_step(Primitive primitive, const Held& a, const Held& b) {
  const Term& narrowest = a.exact ? *a.exact : a.stored;
  switch (primitive) {
    case Primitive::add:
      return sum(a, b);
    case Primitive::subtract:
    case Primitive::multiply:
      return rounding_step(primitive, a, b);
    case Primitive::minimum:
    case Primitive::maximum:
    case Primitive::negate:
    case Primitive::abs:
      return picking_step(primitive, a, b);
    case Primitive::sign:
      return float_sign(a);
    case Primitive::floor:
      return whole(a, Rounding::floor);
    case Primitive::ceil:
      return whole(a, Rounding::ceil);
    case Primitive::round:
      return whole(a, Rounding::rint);
    case Primitive::trunc:
      return whole(a, Rounding::trunc);
    case Primitive::isnan:
      return from_mask(~(narrowest <= kInfinity));
    case Primitive::isinf:
      return from_mask(equal(abs(narrowest), kInfinity));
    case Primitive::isfinite:
      return from_mask(abs(narrowest) < kInfinity);
    default:
      return maths_step(primitive, a, b);
  }
}

}  // namespace tilecast::ascend::lowering
