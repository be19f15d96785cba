// exp, and the functions that level off as fast as it does.
#include <vector>

#include "cpu/loop/maths/coefficients.h"
#include "cpu/loop/maths/functions.h"
#include "cpu/loop/maths/tools.h"

namespace tilecast::cpu::maths {
namespace {

/// The whole number n that is nearest to x / ln 2. Then e^x = 2^n e^r, for a small r.
struct Octave {
  Value n;
  Value field;  ///< An integer with n + offset in its low bits.
};

Octave octave_of(Value x, int offset) {
  const Value sum = multiply_add(x, kLog2E.of(x)[0], rounder(x) + offset);
  return {sum - (rounder(x) + offset), bits_of(sum)};
}

Value rest_of(Value x, const Octave& octave) { return subtract_multiple(x, octave.n, kLn2.of(x)); }

/// Beyond these limits exp gives 0 or infinity.
Value clamp_for_exp(Value x) { return clamp(x, pick(x, -105, -746), pick(x, 89, 710)); }

/// y * 2^n, for an offset of twice the bias. It takes two factors, as 2^n may not be a float.
Value scaled(Value y, const Octave& octave) {
  const Value half = shift(Op::shift_right, octave.field, 1);
  const Value partly = y * power_of_two(half);
  return partly * power_of_two(octave.field - half);
}

/// u / (1 + u^2 / 4) is flat at u = 2, where it is exactly 1, and it never exceeds 1. So u need
/// be accurate only where the result is far from 1, and a short ratio serves the whole range.
Value saturating(Value x, double limit, const Numbers& dividend, const Numbers& divisor) {
  const Value u = odd_function(clamp(x, -limit, limit), dividend, divisor);
  return u / multiply_add(u * 0.25, u, 1.0);
}

}  // namespace

Value exp(Value x) {
  x = clamp_for_exp(x);
  const Octave octave = octave_of(x, 2 * exponent_bias(x));
  return scaled(polynomial(rest_of(x, octave), kExp), octave);
}

Value expm1(Value x) {
  const Value clamped = clamp(x, -40, pick(x, 89, 710));
  // Half of the result comes first, because 2^n may overflow where the result does not.
  const Octave octave = octave_of(clamped, exponent_bias(x) - 1);
  const Value r = rest_of(clamped, octave);
  const Value tail = polynomial(r, kExpm1);
  const Value small = multiply_add(r * r, tail, r);
  const Value scale = power_of_two(octave.field);
  const Value half = multiply_add(scale, small, scale - 0.5);
  const Value result = half + half;
  return select(magnitude(x) < 0x1p-60, x, result);
}

// 2^n / (2^n + e^-r). Both sides are multiplied by 2^64, which keeps 2^n a normal float, and the
// division then rounds a subnormal result properly.
Value sigmoid(Value x) {
  x = clamp(x, pick(x, -105, -746), 40);
  const Octave octave = octave_of(x, exponent_bias(x) + 64);
  const Value r = rest_of(x, octave);
  const Value power = power_of_two(octave.field);
  std::vector<double> terms(kSigmoid.of(x).begin(), kSigmoid.of(x).end());
  for (double& term : terms) term *= 0x1p64;
  const Value tail = polynomial(r, std::span(terms).subspan(1));
  return power / multiply_add(tail, r, power + terms[0]);
}

Value tanh(Value x) { return saturating(x, pick(x, 9.5, 19.5), kTanh, kTanhDivisor); }

Value erf(Value x) { return saturating(x, pick(x, 4, 6), kErf, kErfDivisor); }

Value exp_of_sum(Sum x) {
  const Value high = clamp_for_exp(x.high);
  const Value low = select(high == x.high, x.low, 0.0);
  const Octave octave = octave_of(high, 2 * exponent_bias(high));
  const Value r = subtract_product(high, octave.n, kLn2F64[0]);  // Exact.
  const Value r_low = subtract_product(low, octave.n, kLn2F64[1]);
  const Value square = r * r;
  const Value tail = square * polynomial(r, kExpm1);
  const Value small = multiply_add(r_low, r + tail, r_low) + tail;
  return scaled(r + small + 1.0, octave);
}

Value short_exp(Value x) {
  x = clamp(x, -105, 89);
  const Octave octave = octave_of(x, exponent_bias(x));
  const Value r = subtract_product(x, octave.n, kLn2F64[0]);
  const Value tail = polynomial(r, kExpm1F32);
  const Value small = multiply_add(r * r, tail, r);
  const Value scale = power_of_two(octave.field);
  return multiply_add(scale, small, scale);
}

}  // namespace tilecast::cpu::maths
