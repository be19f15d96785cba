// With x = 2^k (1 + f) and s = f / (2 + f), log x = k ln 2 + 2 s + 2 s^3 / 3 + 2 s^5 / 5 + ...
#include <numbers>

#include "cpu/loop/maths/coefficients.h"
#include "cpu/loop/maths/functions.h"
#include "cpu/loop/maths/tools.h"

namespace tilecast::cpu::maths {
namespace {

/// 2^k (1 + f), with 1 + f between the roots of 1/2 and of 2.
struct Parts {
  Value k;
  Value f;
};

/// The whole number in the sign and exponent fields of the integer `bits`, as a float.
Value top_field(Value bits) {
  if (bits.lane == Lane::i32) {
    return convert(Op::to_float, Lane::f32, shift(Op::shift_right_signed, bits, 23));
  }
  // Nothing converts an i64, so the field becomes the low end of a float, offset by 2048.
  const Value field = reinterpret(Lane::f64, shift(Op::shift_right, bits, 52));
  return (field ^ (0x1p52 + 2048)) - (0x1p52 + 2048);
}

/// `bits` are those of a float like `model`, but that the exponent field may be negative.
Parts parts_of_bits(Value bits, Value model) {
  Builder& builder = *bits.builder;
  const Value root = builder.number(model.lane, std::numbers::sqrt2 / 2);
  const Value least = builder.bits(bits.lane, builder.instruction(root).immediate);
  const Value above = bits - least;
  const Value fraction = above & (pick(model, 0x1p23, 0x1p52) - 1);
  return {top_field(above), reinterpret(model.lane, fraction + least) - 1.0};
}

Parts parts_of(Value x) {
  const double scale = pick(x, 0x1p23, 0x1p52);
  const Value subnormal = bits_of(x * scale) - fraction_bits(x) * scale;
  const Value is_subnormal = x < pick(x, 0x1p-126, 0x1p-1022);
  return parts_of_bits(select(is_subnormal, subnormal, bits_of(x)), x);
}

/// `result`, or the logarithm of an `x` that is not positive and finite.
Value with_special_values(Value x, Value result) {
  const Value nan_unless_zero = reinterpret(x.lane, x != 0.0) | -kInfinity;
  const Value positive = select(x == kInfinity, x, result);
  return select(x > 0.0, positive, nan_unless_zero);
}

/// log(1 + f) = f - s * factor. The first term is exact, and the second is much smaller.
struct Shortfall {
  Value s;
  Value factor;
};

Shortfall shortfall_of(Value f) {
  const Value s = f / (f + 2.0);
  const Value z = s * s;
  return {s, subtract_product(f, z, polynomial(z, kLog))};
}

/// log(1 + f) * unit + extra, for a small `extra`.
Value log_in_unit(Value f, const Numbers& unit, Value extra) {
  const auto [s, factor] = shortfall_of(f);
  const double high = unit.of(f)[0];
  return multiply_add(f, high, subtract_product(extra, s * factor, high));
}

/// Exact, if a is 0 or its exponent is no less than b's.
Sum exact_sum(Value a, Value b) {
  const Value high = a + b;
  return {high, (a - high) + b};
}

Sum exact_product(Term a, Term b) {
  const Value high = a * b;
  return {high, product_error(a, b, high)};
}

/// log(1 + f), with the terms in s and s^3 to twice the precision.
Sum log1p_as_sum(Value f) {
  const Value inverse = 1.0 / (f + 2.0);
  const Value s = f * inverse;
  const Value s_low = subtract_product(subtract_product(f, s, 2.0), s, f) * inverse;
  const Sum z = exact_product(s, s);
  const Sum cube = exact_product(z.high, s);
  const Sum third = exact_product(cube.high, kTwoThirdsF64[0]);
  const Sum sum = exact_sum(s + s, third.high);

  Value low = multiply_add(multiply_add(z.low, s, cube.low), kTwoThirdsF64[0], third.low) + sum.low;
  // The slope of the series is 2 (1 + z + z^2 + ...).
  const Value slope = multiply_add(z.high, z.high, z.high) + 1.0;
  low = multiply_add(s_low + s_low, slope, low);
  const Value tail = multiply_add(z.high, polynomial(z.high, kPowLog), kTwoThirdsF64[1]);
  return {sum.high, multiply_add(cube.high, tail, low)};
}

}  // namespace

Value log(Value x) {
  const auto [k, f] = parts_of(x);
  const auto [s, factor] = shortfall_of(f);
  return with_special_values(x, multiply_add(k, kLn2.of(x)[0], subtract_product(f, s, factor)));
}

Value log1p(Value x) {
  const Value sum = x + 1.0;
  const auto [k, f] = parts_of_bits(bits_of(sum), x);
  const Value lost = (x - (sum - 1.0)) / sum;
  const auto [s, factor] = shortfall_of(f);
  const Value result = multiply_add(k, kLn2.of(x)[0], f + subtract_product(lost, s, factor));
  return with_special_values(sum, result | sign_bit(x));
}

Value log2(Value x) {
  const auto [k, f] = parts_of(x);
  return with_special_values(x, k + log_in_unit(f, kLog2E, f * kLog2E.of(x)[1]));
}

Value log10(Value x) {
  const auto [k, f] = parts_of(x);
  const Value lows = multiply_add(k, kLog10Of2.of(x)[1], f * kLog10E.of(x)[1]);
  const Value result = multiply_add(k, kLog10Of2.of(x)[0], log_in_unit(f, kLog10E, lows));
  return with_special_values(x, result);
}

Sum log_as_sum(Value x) {
  const auto [k, f] = parts_of(x);
  const Sum small = log1p_as_sum(f);
  const Sum octaves = exact_product(k, kLn2F64[0]);
  const Sum sum = exact_sum(octaves.high, small.high);
  const Value low = multiply_add(k, kLn2F64[1], octaves.low) + sum.low;
  const Sum result = exact_sum(sum.high, low + small.low);
  return {with_special_values(x, result.high), result.low};
}

Value wide_log(Value x) {
  const Parts parts = parts_of(x);
  // An infinite k carries the special values, which cost half as much in f32.
  const Value k = convert(Op::to_float, Lane::f64, with_special_values(x, parts.k));
  const Value f = convert(Op::to_float, Lane::f64, parts.f);
  const Value s = f / (f + 2.0);
  const Value z = s * s;
  const Value series = multiply_add(z, polynomial(z, kPowLogF32), 2.0);
  return multiply_add(s, series, k * kLn2F64[0]);
}

}  // namespace tilecast::cpu::maths
