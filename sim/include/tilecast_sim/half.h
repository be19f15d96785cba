// The 16-bit floats. They convert to and from other numbers, and do arithmetic as float.
#pragma once

#include <stdint.h>

#include <type_traits>

namespace tilecast_sim {

/// A 16-bit float with `Fraction` bits after the point.
template <int Fraction>
class Float16 {
 public:
  Float16() = default;

  template <class T,
            std::enable_if_t<std::is_arithmetic<T>::value || std::is_enum<T>::value, int> = 0>
  constexpr Float16(T value) : bits_(round(static_cast<double>(value))) {}

  template <int Other>
  constexpr explicit Float16(Float16<Other> value) : Float16(static_cast<float>(value)) {}

  constexpr operator float() const {
    const uint32_t sign = static_cast<uint32_t>(bits_ & 0x8000) << 16;
    const uint32_t magnitude = bits_ & 0x7FFFU;
    const uint32_t moved = magnitude << (23 - Fraction);
    if (magnitude >= kInfinity) return __builtin_bit_cast(float, sign | 0x7F800000 | moved);
    // Scaling by the difference of the biases is exact, for subnormals too.
    return __builtin_bit_cast(float, sign | moved) *
           __builtin_bit_cast(float, static_cast<uint32_t>(254 - kBias) << 23);
  }

 private:
  static constexpr int kBias = (1 << (14 - Fraction)) - 1;
  static constexpr uint32_t kInfinity = 0x7FFFU >> Fraction << Fraction;

  /// To nearest even.
  static constexpr uint16_t round(double value) {
    const auto bits = __builtin_bit_cast(uint64_t, value);
    const auto sign = static_cast<uint16_t>((bits >> 48) & 0x8000);
    if (value != value) return static_cast<uint16_t>(sign | kInfinity | 1U << (Fraction - 1));
    const int exponent = static_cast<int>((bits >> 52) & 0x7FF) - 1023 + kBias;
    if (exponent < -Fraction) return sign;
    const int dropped = 52 - Fraction + (exponent < 1 ? 1 - exponent : 0);
    const uint64_t digits = (bits & ((1ULL << 52) - 1)) | 1ULL << 52;
    const uint64_t kept =
        (digits + (1ULL << (dropped - 1)) - 1 + ((digits >> dropped) & 1)) >> dropped;
    // The leading digit, and any carry out of it, add to the exponent.
    const uint64_t result =
        kept + (static_cast<uint64_t>(exponent < 1 ? 0 : exponent - 1) << Fraction);
    return static_cast<uint16_t>(sign | (result < kInfinity ? result : kInfinity));
  }

  uint16_t bits_;
};

// For host code. `tilecast cc` refuses all arithmetic on these types in device code, as the chip
// has none.
// clang-format off
template <int F, class T> Float16<F>& operator+=(Float16<F>& a, const T& b) { return a = float{a} + b; }
template <int F, class T> Float16<F>& operator-=(Float16<F>& a, const T& b) { return a = float{a} - b; }
template <int F, class T> Float16<F>& operator*=(Float16<F>& a, const T& b) { return a = float{a} * b; }
template <int F, class T> Float16<F>& operator/=(Float16<F>& a, const T& b) { return a = float{a} / b; }
// clang-format on

}  // namespace tilecast_sim

using half = tilecast_sim::Float16<10>;
using bfloat16_t = tilecast_sim::Float16<7>;
