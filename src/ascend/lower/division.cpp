#include "ascend/lower/division.h"

#include <algorithm>
#include <cmath>

#include "ascend/lower/maths_tools.h"

namespace tilecast::ascend::lowering {
namespace {

constexpr int kFractionBits = 23;
constexpr int kExponentBias = 127;
constexpr int kLargestExponent = 254;
/// The bits of the quotient that one Div gives, even if its last bit is wrong.
constexpr int kStepBits = 22;

/// A float that is not negative, as `digits` units of its last place. Both parts are i32.
struct Parts {
  Term digits;
  Term exponent;  ///< With its bias. It is 1 for a subnormal.
};

Parts parts_of(const Term& size) {
  const Term bits = size.as(Lane::i32);
  const Term exponent = max(bits >> kFractionBits, 1);
  return {bits - ((exponent - 1) << kFractionBits), exponent};
}

Term power_of_two(const Term& biased) { return (biased << kFractionBits).as(Lane::f32); }

/// `size` modulo `divisor`, for a finite size and a positive divisor. It is exact
/// if their exponents differ by less than `kStepBits * (steps + 1)`.
Term long_division_rest(const Term& size, const Term& divisor, int steps) {
  const Parts above = parts_of(size);
  const Parts below = parts_of(divisor);
  const Term modulus = to_float(below.digits);
  // The products may wrap, but their difference is no larger than the modulus.
  const auto reduced = [&](const Term& integer, const Term& real) {
    return integer - nearest_integer(real / modulus) * below.digits;
  };
  Term rest = reduced(above.digits, to_float(above.digits));
  Term shift = to_float(above.exponent - below.exponent);
  for (int step = 0; step < steps; ++step) {
    const Term shifted = rest << kStepBits;
    const Term next = reduced(shifted, to_float(rest) * (1 << kStepBits));
    const Mask is_due = shift >= kStepBits;
    rest = select(is_due, next, rest);
    shift = select(is_due, shift - kStepBits, shift);
  }
  const Term scale = power_of_two(nearest_integer(shift) + kExponentBias);
  const Term shifted = rest * nearest_integer(scale);
  Term digits = to_float(reduced(shifted, to_float(rest) * scale));
  digits = select(digits < 0.0, digits + modulus, digits);
  digits = select(digits < modulus, digits, 0.0);
  const Term exact = digits * 0x1p-23 * power_of_two(below.exponent);
  return select(size < divisor, size, exact);
}

/// Of either sign. Its reciprocal is exact.
bool is_power_of_two(const Term& b) {
  int exponent = 0;
  return b.is_constant() && std::isnormal(static_cast<float>(value_of(b))) &&
         std::abs(std::frexp(value_of(b), &exponent)) == 0.5;
}

/// |a| modulo |b|.
Term remainder_of_sizes(const Term& a, const Term& b, int steps) {
  const Term size = abs(a);
  const double known = std::abs(value_of(b));
  // A smaller divisor could make the quotient overflow.
  if (!is_power_of_two(b) || known < 1) return long_division_rest(size, abs(b), steps);
  return size - cast(size * (1 / known), Lane::f32, Rounding::floor) * known;
}

int steps_for_any_quotient(const Term& b) {
  const auto exponent = static_cast<int>(b.constant >> kFractionBits & 0xFFU);
  return (kLargestExponent - (b.is_constant() ? std::max(exponent, 1) : 1)) / kStepBits;
}

Mask signs_differ(const Term& a, const Term& b) { return a * with_sign_of(b, 1.0) < 0.0; }

}  // namespace

Term quotient(const Term& a, const Term& b) {
  // Any other reciprocal is rounded, so that `floor(x / 41)` would be wrong at 41.
  return is_power_of_two(b) ? a * (1 / value_of(b)) : a / b;
}

Term floor_quotient(const Term& a, const Term& b) {
  // Below this, a quotient that Div has rounded up to a whole number is put right.
  constexpr double kExactBelow = 1 << (kStepBits - 2);
  const Term size = abs(a);
  const Term divisor = abs(b);
  const Term rest = remainder_of_sizes(a, b, 0);
  const Term times = nearest_whole((size - rest) / divisor);
  const Term negative = select(rest > 0.0, -1.0, 0.0) - times;
  const Term exact = select(signs_differ(a, b), negative, times);
  const Term rounded = a / b;
  const Term large = cast(rounded, Lane::f32, Rounding::floor);
  const Term result = select(abs(rounded) < kExactBelow, exact, large);
  return select(equal(size, kInfinity) & (divisor > 0.0), kNan, result);
}

Term floor_remainder(const Term& a, const Term& b) {
  const Term size = abs(a);
  const Term divisor = abs(b);
  const Term rest = remainder_of_sizes(a, b, steps_for_any_quotient(b));
  const Mask wraps = signs_differ(a, b) & (rest > 0.0);
  const Term result = with_sign_of(b, select(wraps, divisor - rest, rest));
  return select((size < kInfinity) & (divisor > 0.0), result, kNan);
}

}  // namespace tilecast::ascend::lowering
