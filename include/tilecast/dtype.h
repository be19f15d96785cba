#pragma once

#include <cstdint>
#include <type_traits>

namespace tilecast {

/// Element types. `f16` is IEEE binary16, `bf16` is bfloat16, and `boolean` takes one byte.
enum class DType : std::uint8_t { f32, f16, bf16, f64, i8, u8, i16, i32, i64, boolean };

/// The DType of a built-in type. The 16-bit floats have none, so their views name the DType.
template <class T>
consteval DType dtype_of() {
  constexpr bool is_signed_integer = std::is_integral_v<T> && std::is_signed_v<T> &&
                                     !std::is_same_v<T, char>;  // Its sign depends on the host.
  if constexpr (std::is_same_v<T, float>) {
    return DType::f32;
  } else if constexpr (std::is_same_v<T, double>) {
    return DType::f64;
  } else if constexpr (std::is_same_v<T, bool>) {
    return DType::boolean;
  } else if constexpr (std::is_same_v<T, std::uint8_t>) {
    return DType::u8;
  } else {
    static_assert(is_signed_integer && sizeof(T) <= 8, "tilecast has no DType for this type");
    if (sizeof(T) == 1) return DType::i8;
    if (sizeof(T) == 2) return DType::i16;
    return sizeof(T) == 4 ? DType::i32 : DType::i64;
  }
}

}  // namespace tilecast
