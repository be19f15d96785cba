// The functions that the meanings of the primitives call. An exported kernel may use them for its
// steps among plain numbers, so this is C++14.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace tilecast {
namespace meanings {

using Int = std::int64_t;
using Bits = std::uint64_t;

/// Integers are computed in 64 bits, so a narrower type's result is right once it is wrapped.
inline Bits wrapping(Int value) { return static_cast<Bits>(value); }
inline double wrapping(double value) { return value; }

inline Int remainder_of(Int a, Int b) {
  if (b == 0 || b == -1) return 0;
  const Int rest = a % b;
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

inline Int floor_quotient(Int a, Int b) {
  if (b == 0) return 0;
  if (b == -1) return static_cast<Int>(-wrapping(a));
  return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

inline double remainder_of(double a, double b) {
  const double rest = std::fmod(a, b);
  if (rest == 0) return std::copysign(0.0, b);
  return (rest < 0) != (b < 0) ? rest + b : rest;
}

/// `floor(a / b)` would be one too high where the division rounds up to a whole number.
template <class T>
T floor_quotient(T a, T b) {
  if (b == 0) return a / b;
  const T rest = std::fmod(a, b);
  T quotient = (a - rest) / b;
  if (rest != 0 && (rest < 0) != (b < 0)) quotient -= 1;
  if (quotient == 0) return std::copysign(T{0}, a / b);
  const T below = std::floor(quotient);
  return quotient - below > T{0.5} ? below + 1 : below;
}

inline Int power(Int base, Int exponent) {
  if (exponent < 0 && base != 1 && base != -1) return 0;
  Bits result = 1;
  Bits square = wrapping(base);
  for (Bits rest = wrapping(exponent); rest != 0; rest >>= 1, square *= square) {
    if ((rest & 1) != 0) result *= square;
  }
  return static_cast<Int>(result);
}

inline double power(double base, double exponent) { return std::pow(base, exponent); }

/// Both spread NaN, and give `b` for a tie between the two zeros.
template <class T>
T least(T a, T b) {
  return a < b || std::isnan(a) ? a : b;
}

template <class T>
T greatest(T a, T b) {
  return a > b || std::isnan(a) ? a : b;
}

template <class T>
T sign_of(T a) {
  return std::isnan(a) ? a : static_cast<T>((a > 0) - (a < 0));
}

inline Int magnitude(Int a) { return a < 0 ? static_cast<Int>(-wrapping(a)) : a; }
inline double magnitude(double a) { return std::fabs(a); }

inline double sigmoid(double a) {
  const double small = std::exp(-std::fabs(a));
  return (a < 0 ? small : 1) / (1 + small);
}

}  // namespace meanings
}  // namespace tilecast
