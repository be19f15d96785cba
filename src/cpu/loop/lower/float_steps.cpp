#include <cmath>

#include "cpu/loop/lower/steps.h"
#include "cpu/loop/maths.h"

namespace tilecast::cpu::lowering {
namespace {

std::optional<double> number_in(const Item& item) {
  const std::optional<Element> constant = constant_in(item);
  if (!constant) return std::nullopt;
  return formula::real_in(*constant, item.type);
}

Value is_nan(Value a) { return compare(Op::not_equal, a, a); }

/// An f32 made from a byte, as a pixel is, has so few values that each can be tried: multiplying by
/// the reciprocal, held in two parts, is used if it gives every quotient to the bit.
std::optional<Value> divide_few_values(const Item& a, float divisor) {
  constexpr Range kFew = {.low = -256, .high = 256};
  if (!a.range.is_whole || a.range.may_be_nan || !a.range.is_within(kFew)) return std::nullopt;
  if (!std::isnormal(divisor) || !std::isnormal(1 / divisor)) return std::nullopt;
  // The parts have one sign, so that a zero keeps its own.
  const double reciprocal = 1.0 / divisor;
  auto high = static_cast<float>(reciprocal);
  if (std::abs(high) > std::abs(reciprocal)) high = std::nextafter(high, 0.0F);
  const auto low = static_cast<float>(reciprocal - high);
  for (int whole = 1; whole <= kFew.high; ++whole) {
    const auto x = static_cast<float>(whole);
    if (std::fma(x, high, x * low) != x / divisor) return std::nullopt;
  }
  return multiply_add(a.value, high, a.value * low);
}

Value divide(const Item& a, const Item& b) {
  // Multiplying gives the same bits if the reciprocal is exact.
  const double number = number_in(b).value_or(0);
  const double divisor = std::abs(number);
  const bool is_power_of_two =
      divisor >= 0x1p-126 && divisor <= 0x1p126 && divisor == std::ldexp(1.0, std::ilogb(divisor));
  if (is_power_of_two) return a.value * (1 / number);
  if (a.type != DType::f32) return a.value / b.value;
  return divide_few_values(a, static_cast<float>(number)).value_or(a.value / b.value);
}

/// `minimum` or `maximum`. The operation gives its second operand for NaN and for two zeros. The
/// step must give any NaN, and `b` for two zeros.
Value extreme(Op op, const Item& a, const Item& b) {
  if (!a.range.may_be_nan) return apply(op, a.value, b.value);
  if (!b.range.may_be_nan && !b.range.may_be_zero()) return apply(op, b.value, a.value);
  if (const auto number = number_in(b); number == 0.0 && !std::signbit(*number)) {
    return apply(op, b.value, a.value) + 0.0;
  }
  return select(is_nan(a.value), a.value, apply(op, a.value, b.value));
}

/// Python's // or %.
template <Primitive P>
Value floored_division(Value a, Value b) {
  const bool is_single = a.lane == Lane::f32;
  // The division may round up to a whole number. The rest is then exact, and has the wrong sign.
  const Value quotient = apply(Op::floor, a / b);
  const Value rest = apply(Op::negated_multiply_add, quotient, b, a);
  const Value is_too_high = (rest ^ sign_bit(b)) < 0.0;
  const Value result = P == Primitive::remainder
                           ? magnitude(rest + only_where(is_too_high, b)) | sign_bit(b)
                           : quotient - only_where(is_too_high, a.builder->number(a.lane, 1));
  // Infinities and zero divisors make the rest NaN.
  const Value is_hard = (magnitude(quotient) > (is_single ? 0x1p20 : 0x1p49)) | is_nan(rest);
  return a.builder->call(is_single ? evaluated<P, DType::f32> : evaluated<P, DType::f64>, is_hard,
                         a, b, result);
}

/// Unlike `sqrt`, a power of one half is positive for -0 and for minus infinity.
Value half_power(Value x) { return select(x == -kInfinity, kInfinity, apply(Op::sqrt, x) + 0.0); }

/// None rounds more than three times, or leaves the type's range before its result does.
std::optional<Value> cheap_power(Value x, double exponent) {
  const auto squared = [](Value a) { return a * a; };
  if (exponent == 0) return x.builder->number(x.lane, 1);
  if (exponent == 1) return x;
  if (exponent == 2) return squared(x);
  if (exponent == 3) return squared(x) * x;
  if (exponent == 4) return squared(squared(x));
  if (exponent == -1) return 1.0 / x;
  if (exponent == -2) return squared(1.0 / x);
  if (exponent == 0.5) return half_power(x);
  if (exponent == -0.5) return 1.0 / half_power(x);
  if (exponent == 1.5) return magnitude(x) * half_power(x);
  return std::nullopt;
}

Value power(const Item& a, const Item& b) {
  const std::optional<double> exponent = number_in(b);
  const std::optional<Value> cheap = exponent ? cheap_power(a.value, *exponent) : std::nullopt;
  return cheap ? *cheap : maths_function(Primitive::pow, a.value, b.value);
}

}  // namespace

Value float_step(Primitive primitive, const Item& a, const Item& b) {
  const Value x = a.value;
  const Value y = b.value;
  // clang-format off
  switch (primitive) {
    case Primitive::add: return x + y;
    case Primitive::subtract: return x - y;
    case Primitive::multiply: return x * y;
    case Primitive::divide: return divide(a, b);
    case Primitive::floor_divide: return floored_division<Primitive::floor_divide>(x, y);
    case Primitive::remainder: return floored_division<Primitive::remainder>(x, y);
    case Primitive::negate: return -x;
    case Primitive::less: return x < y;
    case Primitive::less_equal: return x <= y;
    case Primitive::equal: return x == y;
    case Primitive::not_equal: return x != y;
    case Primitive::minimum: return extreme(Op::minimum, a, b);
    case Primitive::maximum: return extreme(Op::maximum, a, b);
    case Primitive::abs: return magnitude(x);
    case Primitive::sign: return select(magnitude(x) > 0.0, sign_bit(x) | 1.0, magnitude(x));
    case Primitive::floor: return apply(Op::floor, x);
    case Primitive::ceil: return apply(Op::ceil, x);
    case Primitive::round: return apply(Op::round, x);
    case Primitive::trunc: return apply(Op::trunc, x);
    case Primitive::sqrt: return apply(Op::sqrt, x);
    case Primitive::isnan: return is_nan(x);
    case Primitive::isinf: return magnitude(x) == kInfinity;
    case Primitive::isfinite: return magnitude(x) < kInfinity;
    case Primitive::pow: return power(a, b);
    default: return maths_function(primitive, x, y);
  }
  // clang-format on
}

}  // namespace tilecast::cpu::lowering
