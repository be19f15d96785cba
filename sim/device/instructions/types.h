// Element types, for the code that runs instructions.
#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>
#include <stdexcept>
#include <string>

#include "sim/arch/architecture.h"

namespace tilecast_sim {

/// As a kernel writes it.
inline const char* spelling(Type type) {
  constexpr std::array kNames = {
      "this type",  "bool",         "int4b_t",      "int8_t",       "uint8_t",    "int16_t",
      "uint16_t",   "int32_t",      "uint32_t",     "int64_t",      "uint64_t",   "half",
      "bfloat16_t", "float",        "double",       "fp8_e4m3fn_t", "fp8_e5m2_t", "fp8_e8m0_t",
      "hifloat8_t", "fp4x2_e2m1_t", "fp4x2_e1m2_t", "complex32",    "complex64"};
  static_assert(kNames.size() == static_cast<std::size_t>(Type::c64) + 1);
  return kNames[static_cast<std::size_t>(type)];
}

/// For a type that a table allows but that no loop here computes. The launch fails with this text.
[[noreturn]] inline void refuse_type(const char* call, Type type) {
  throw std::logic_error(std::string("tilecast does not simulate ") + call + " on " +
                         spelling(type));
}

/// Goes before code that tells only these types apart, and would take any other for one of them.
inline void require_type(const char* call, Type type, std::initializer_list<Type> computed) {
  if (std::ranges::find(computed, type) == computed.end()) refuse_type(call, type);
}

namespace lanewise {

/// In bits.
constexpr std::uint32_t element_width(Type type) {
  switch (type) {
    case Type::i4:
    case Type::f4_e2m1:
    case Type::f4_e1m2:
      return 4;
    case Type::boolean:
    case Type::i8:
    case Type::u8:
    case Type::f8_e4m3:
    case Type::f8_e5m2:
    case Type::f8_e8m0:
    case Type::hif8:
      return 8;
    case Type::i16:
    case Type::u16:
    case Type::f16:
    case Type::bf16:
      return 16;
    case Type::i64:
    case Type::u64:
    case Type::f64:
    case Type::c64:
      return 64;
    case Type::i32:
    case Type::u32:
    case Type::f32:
    case Type::c32:
      return 32;
    case Type::other:
      break;
  }
  refuse_type("vector instructions", type);
}

}  // namespace lanewise
}  // namespace tilecast_sim
