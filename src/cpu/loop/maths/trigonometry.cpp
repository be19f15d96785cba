#include <bit>
#include <cmath>
#include <numbers>

#include "cpu/loop/maths/coefficients.h"
#include "cpu/loop/maths/functions.h"
#include "cpu/loop/maths/tools.h"

namespace tilecast::cpu::maths {
namespace {

using std::numbers::inv_pi;
using std::numbers::pi;

template <double (*function)(double)>
std::uint64_t on_f32(std::uint64_t bits, std::uint64_t /*unused*/) {
  const double x = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return std::bit_cast<std::uint32_t>(static_cast<float>(function(x)));
}

template <double (*function)(double)>
std::uint64_t on_f64(std::uint64_t bits, std::uint64_t /*unused*/) {
  return std::bit_cast<std::uint64_t>(function(std::bit_cast<double>(bits)));
}

/// Three floats hold too little of pi for a huge angle.
template <double (*function)(double)>
Value unless_huge(Value x, Value result, double largest_f64 = 0x1p36) {
  const Value is_huge = magnitude(x) > pick(x, kLargestF32Angle, largest_f64);
  const ScalarFunction scalar = x.lane == Lane::f32 ? &on_f32<function> : &on_f64<function>;
  return x.builder->call(scalar, is_huge, x, x, result);
}

/// A sign bit, which is set if the whole number that the rounder left in `sum` is odd.
Value sign_if_odd(Value sum) {
  return reinterpret(sum.lane, shift(Op::shift_left, bits_of(sum), 8 * bytes_of(sum.lane) - 1));
}

/// sin(x - n pi), negated if `sum` is odd.
Value reduced_sin(Value x, Value n, Value sum) {
  const Value r = subtract_multiple(x, n, kPi.of(x));
  // The polynomial can pass 1 by a rounding, which `sqrt(1 - s * s)` would turn into NaN.
  const Value sine = clamp(odd_function(r, kSin), -1, 1);
  return sine ^ sign_if_odd(sum);
}

/// asin |x| is `angle`, or where |x| is large, pi / 2 - 2 * angle.
struct Arc {
  Value is_large;
  Value angle;
};

Arc arc_of(Value x) {
  const Value size = magnitude(x);
  const Value is_large = size > 0.5;
  const Value folded = multiply_add(size, -0.5, 0.5);
  const Value z = select(is_large, folded, x * x);
  const Value sine = select(is_large, apply(Op::sqrt, folded), size);
  return {is_large, multiply_add(sine, polynomial(z, kAsin), sine)};
}

/// The angle of a point whose x and y are not negative. They must not both be 0 or infinite.
Value first_quadrant_angle(Value y, Value x) {
  // In this order a NaN reaches one side of the ratio, whichever it is in.
  const Value smaller = minimum(x, y);
  const Value angle = odd_function(smaller / maximum(y, x), kAtan, kAtanDivisor);
  const Value is_steep = y > x;
  return select(is_steep, pi / 2 - angle, angle);
}

}  // namespace

Value sin(Value x) {
  const Value sum = multiply_add(x, inv_pi, rounder(x));
  return unless_huge<std::sin>(x, reduced_sin(x, sum - rounder(x), sum));
}

Value cos(Value x) {
  const Value sum = multiply_add(x, inv_pi, 0.5) + rounder(x);
  return unless_huge<std::cos>(x, reduced_sin(x, sum - rounder(x) - 0.5, sum));
}

Value tan(Value x) {
  const Value sum = multiply_add(x, 2 * inv_pi, rounder(x));
  const Value r = subtract_multiple(x, sum - rounder(x), kPi.of(x), 0.5);
  // tan r = above / below, and a quarter turn later it is -below / above.
  const Value above = r * polynomial(r * r, kTan);
  const Value below = polynomial(r * r, kTanDivisor);
  const Value is_even = (bits_of(sum) & 1.0) == 0.0;
  const Value dividend = select(is_even, above, -below);
  // Past this limit the last part of pi adds a rounding to r, for which the bound has no room.
  return unless_huge<std::tan>(x, dividend / select(is_even, below, above), 0x1p26);
}

Value asin(Value x) {
  const auto [is_large, angle] = arc_of(x);
  const Value size = select(is_large, multiply_add(angle, -2.0, pi / 2), angle);
  return size | sign_bit(x);
}

Value acos(Value x) {
  const auto [is_large, size] = arc_of(x);
  const Value angle = size | sign_bit(x);
  const Value near_an_end = multiply_add(angle, 2.0, reinterpret(x.lane, x < 0.0) & pi);
  return select(is_large, near_an_end, pi / 2 - angle);
}

Value atan(Value x) {
  const Value size = magnitude(x);
  const Value angle = first_quadrant_angle(size, x.builder->number(x.lane, 1));
  // People write pi as 4 * atan(1).
  const Value result = select(size == 1.0, pi / 4, angle);
  return result | sign_bit(x);
}

Value atan2(Value y, Value x) {
  const Value height = magnitude(y);
  const Value width = magnitude(x);
  const Value general = first_quadrant_angle(height, width);
  const Value diagonal = reinterpret(x.lane, height != 0.0) & (pi / 4);
  const Value angle = select(height == width, diagonal, general);
  const Value is_left = bits_of(x) < 0.0;  // As an integer, -0 is negative too.
  const Value result = select(is_left, pi - angle, angle);
  return result | sign_bit(y);
}

}  // namespace tilecast::cpu::maths
