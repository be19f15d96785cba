// What the maths functions share. They are written once for f32 and f64.
#pragma once

#include <cstdint>
#include <limits>
#include <span>

#include "cpu/loop/builder.h"

namespace tilecast::cpu::maths {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// A list for each float type.
struct Numbers {
  std::span<const double> f32;
  std::span<const double> f64;

  std::span<const double> of(Value x) const { return x.lane == Lane::f32 ? f32 : f64; }
};

/// The number for the type of `x`.
inline double pick(Value x, double f32, double f64) { return x.lane == Lane::f32 ? f32 : f64; }

inline int fraction_bits(Value x) { return x.lane == Lane::f32 ? 23 : 52; }
inline int exponent_bias(Value x) { return x.lane == Lane::f32 ? 127 : 1023; }
inline Value bits_of(Value x) { return reinterpret(integer_lane(bytes_of(x.lane)), x); }

/// Adding this to a small float rounds it to a whole number, and leaves that in the low bits.
inline double rounder(Value x) { return pick(x, 0x1.8p23, 0x1.8p52); }

/// The float whose exponent field is the low bits of the integer `field`.
inline Value power_of_two(Value field) {
  const bool is_single = field.lane == Lane::i32;
  return reinterpret(is_single ? Lane::f32 : Lane::f64,
                     shift(Op::shift_left, field, is_single ? 23 : 52));
}

/// c - a * b
inline Value subtract_product(Term c, Term a, Term b) {
  return apply(Op::negated_multiply_add, a, b, c);
}

/// What rounding took from `product`, which is a * b.
inline Value product_error(Term a, Term b, Value product) {
  return apply(Op::multiply_subtract, a, b, product);
}

/// NaN passes, because it is the second operand.
inline Value clamp(Value x, double low, double high) { return minimum(high, maximum(low, x)); }

/// x - n * (the sum of the parts)
inline Value subtract_multiple(Value x, Value n, std::span<const double> parts, double scale = 1) {
  for (const double part : parts) x = subtract_product(x, n, part * scale);
  return x;
}

/// Takes two or more terms, lowest first.
inline Value polynomial(Value x, std::span<const double> terms) {
  std::size_t i = terms.size() - 2;
  Value sum = terms.back() == 1 ? x + terms[i] : multiply_add(x, terms.back(), terms[i]);
  while (i-- > 0) sum = multiply_add(sum, x, terms[i]);
  return sum;
}

inline Value polynomial(Value x, const Numbers& terms) { return polynomial(x, terms.of(x)); }

// The next two give x + x * h(x^2). The first term is exact, so errors in h count for little.
// Where h(0) is 0 it comes out as +0, so that -0 gives -0.

inline Value odd_function(Value x, const Numbers& terms) {
  return multiply_add(x, polynomial(x * x, terms), x);
}

inline Value odd_function(Value x, const Numbers& dividend, const Numbers& divisor) {
  const Value z = x * x;
  const Value above = polynomial(z, dividend);
  return multiply_add(x, above / polynomial(z, divisor), x);
}

}  // namespace tilecast::cpu::maths
