// Casts of plain numbers on the host, where a float of any type is held in a double. C++14.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

namespace tilecast {
namespace ascend {

template <class T>
std::int64_t saturated(double value) {
  using Limits = std::numeric_limits<T>;
  if (value <= static_cast<double>(Limits::min())) return Limits::min();
  if (value >= static_cast<double>(Limits::max())) return Limits::max();
  return std::isnan(value) ? 0 : static_cast<std::int64_t>(value);
}

/// To nearest even, in a type whose normal numbers start at 2^(lowest - 1) and end at `largest`.
inline double narrowed(float value, int digits, int lowest, double largest) {
  if (!std::isfinite(value)) return value;
  int exponent = 0;
  std::frexp(value, &exponent);
  const double unit = std::ldexp(1.0, std::max(exponent, lowest) - digits);
  const double result = std::nearbyint(value / unit) * unit;
  return std::fabs(result) > largest ? result * HUGE_VAL : result;
}

inline double nearest_f16(float value) { return narrowed(value, 11, -13, 65504); }
inline double nearest_bf16(float value) { return narrowed(value, 8, -125, std::ldexp(255, 120)); }

/// These two take a value that the type holds exactly.
inline std::uint16_t bf16_bits(float value) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return static_cast<std::uint16_t>(std::isnan(value) ? 0x7FC0 : bits >> 16);
}

inline std::uint16_t f16_bits(float value) {
  const int sign = std::signbit(value) ? 0x8000 : 0;
  if (!std::isfinite(value)) return std::isnan(value) ? 0x7E00 : sign | 0x7C00;
  const int exponent = value == 0 ? -14 : std::max(std::ilogb(value), -14);
  const auto digits = static_cast<int>(std::ldexp(std::fabs(value), 10 - exponent));
  return static_cast<std::uint16_t>(sign | (((exponent + 14) << 10) + digits));
}

}  // namespace ascend
}  // namespace tilecast
