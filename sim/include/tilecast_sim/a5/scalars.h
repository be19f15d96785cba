// The element types that only Ascend 950 has: floats of 8 and 4 bits, and complex numbers.
#pragma once

#include "tilecast_sim/base.h"

namespace tilecast_sim {

/// The value of the bits of a small float, and the bits of the one nearest to a value.
float small_float_value(Type type, uint8_t bits);
uint8_t nearest_small_float(Type type, float value);

/// It only holds a value: the chip has no arithmetic on it.
template <Type type>
class Float8 {
 public:
  Float8() = default;
  template <class T, std::enable_if_t<std::is_arithmetic<T>::value, int> = 0>
  Float8(T value) : bits_(nearest_small_float(type, static_cast<float>(value))) {}

  operator float() const { return small_float_value(type, bits_); }

 private:
  uint8_t bits_;
};

/// Two elements of 4 bits, the first in the low bits.
template <Type type>
struct NibblePair {
  uint8_t data;
};

template <Type type>
struct OwnType<Float8<type>> : std::integral_constant<Type, type> {};
template <Type type>
struct OwnType<NibblePair<type>> : std::integral_constant<Type, type> {};

// Tensors of 4-bit floats count single elements, as those of int4b_t do.
template <>
constexpr uint64_t element_bits<NibblePair<Type::f4_e2m1>>() {
  return 4;
}
template <>
constexpr uint64_t element_bits<NibblePair<Type::f4_e1m2>>() {
  return 4;
}

}  // namespace tilecast_sim

namespace AscendC {

template <class T>
struct Complex {
  using EleType = T;

  constexpr Complex() : real(0), imag(0) {}
  constexpr Complex(T real_part, T imaginary_part) : real(real_part), imag(imaginary_part) {}
  template <class U, std::enable_if_t<std::is_constructible<T, U>::value, int> = 0>
  constexpr Complex(U real_part) : real(T(real_part)), imag(0) {}

  constexpr bool operator==(const Complex& other) const {
    return static_cast<float>(real) == static_cast<float>(other.real) &&
           static_cast<float>(imag) == static_cast<float>(other.imag);
  }

  T real;
  T imag;
};

}  // namespace AscendC

using fp8_e4m3fn_t = tilecast_sim::Float8<tilecast_sim::Type::f8_e4m3>;
using fp8_e5m2_t = tilecast_sim::Float8<tilecast_sim::Type::f8_e5m2>;
using fp8_e8m0_t = tilecast_sim::Float8<tilecast_sim::Type::f8_e8m0>;
using hifloat8_t = tilecast_sim::Float8<tilecast_sim::Type::hif8>;
using fp4x2_e2m1_t = tilecast_sim::NibblePair<tilecast_sim::Type::f4_e2m1>;
using fp4x2_e1m2_t = tilecast_sim::NibblePair<tilecast_sim::Type::f4_e1m2>;
using int4x2_t = tilecast_sim::NibblePair<tilecast_sim::Type::i4>;
using complex32 = AscendC::Complex<half>;
using complex64 = AscendC::Complex<float>;

// The compiler's own names.
using float8_e4m3_t = fp8_e4m3fn_t;
using float8_e5m2_t = fp8_e5m2_t;
using float8_e8m0_t = fp8_e8m0_t;
using float4_e2m1x2_t = fp4x2_e2m1_t;
using float4_e1m2x2_t = fp4x2_e1m2_t;

namespace tilecast_sim {

template <class T>
using IfNarrowFloat =
    std::enable_if_t<std::is_same<T, bfloat16_t>::value || std::is_same<T, hifloat8_t>::value ||
                         std::is_same<T, fp8_e5m2_t>::value || std::is_same<T, fp8_e4m3fn_t>::value,
                     int>;

template <>
struct OwnType<complex32> : std::integral_constant<Type, Type::c32> {};
template <>
struct OwnType<complex64> : std::integral_constant<Type, Type::c64> {};

}  // namespace tilecast_sim

namespace AscendC {

using ::fp8_e8m0_t;

template <class T, tilecast_sim::IfNarrowFloat<T> = 0>
float ToFloat(const T& value) {
  return value;
}

template <class T, class U = float, tilecast_sim::IfNarrowFloat<T> = 0>
U Cast(T value) {
  static_assert(std::is_same<U, float>::value, "a scalar Cast with no RoundMode gives float");
  return value;
}

}  // namespace AscendC
