// What passes between the vendor-named templates and the simulator.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include <type_traits>

#include "tilecast_sim/half.h"
#include "tilecast_sim/int4.h"

namespace tilecast_sim {

/// A place in the user's source.
class Site {
 public:
  constexpr Site() = default;

  static constexpr Site here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return Site(file, static_cast<uintptr_t>(line));
  }

  /// For calls that cannot take a Site. The debug information gives the line if it is ever needed.
  static Site returning_to(const void* code) {
    return Site(nullptr, reinterpret_cast<uintptr_t>(code));
  }

  constexpr const char* file() const { return file_; }
  /// The line, or without a file the return address.
  constexpr uintptr_t position() const { return position_; }

  constexpr bool operator==(const Site& other) const {
    return file_ == other.file_ && position_ == other.position_;
  }

 private:
  constexpr explicit Site(const char* file, uintptr_t position)
      : file_(file), position_(position) {}

  const char* file_ = nullptr;
  uintptr_t position_ = 0;
};

/// The last parameter of every call. It gives `site` the caller's line.
#define TILECAST_HERE ::tilecast_sim::Site site = ::tilecast_sim::Site::here()

enum class Type : uint8_t {
  other,
  boolean,
  i4,
  i8,
  u8,
  i16,
  u16,
  i32,
  u32,
  i64,
  u64,
  f16,
  bf16,
  f32,
  f64
};

template <class T>
constexpr Type type_of() {
  using U = std::remove_cv_t<T>;
  if (std::is_same<U, bool>::value) return Type::boolean;
  if (std::is_same<U, int4b_t>::value) return Type::i4;
  if (std::is_same<U, half>::value) return Type::f16;
  if (std::is_same<U, bfloat16_t>::value) return Type::bf16;
  if (std::is_same<U, float>::value) return Type::f32;
  if (std::is_same<U, double>::value) return Type::f64;
  if (!std::is_integral<U>::value) return Type::other;
  const bool is_signed = std::is_signed<U>::value;
  if (sizeof(U) == 1) return is_signed ? Type::i8 : Type::u8;
  if (sizeof(U) == 2) return is_signed ? Type::i16 : Type::u16;
  if (sizeof(U) == 4) return is_signed ? Type::i32 : Type::u32;
  return is_signed ? Type::i64 : Type::u64;
}

/// Whether T is one of `Listed`.
template <class T, class... Listed>
constexpr bool is_among() {
  const Type listed[] = {type_of<Listed>()...};
  for (const Type type : listed) {
    if (type == type_of<T>()) return true;
  }
  return false;
}

/// False, but only once the template that asks is used.
template <class...>
constexpr bool never() {
  return false;
}

template <class T>
uint64_t bits_of(const T& value) {
  static_assert(sizeof(T) <= sizeof(uint64_t), "a scalar operand has at most 64 bits");
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  return bits;
}

enum class Pipe : uint8_t { scalar, vector, mte2, mte3 };

/// The direction of a flag.
struct Route {
  Pipe from;
  Pipe to;
};

/// A place in the Unified Buffer, and the bytes that its tensor may reach.
struct Local {
  static constexpr int32_t kUnset = -2;   ///< The tensor was never given memory.
  static constexpr int32_t kByHand = -1;  ///< The memory is not from a TPipe.

  uint64_t address = 0;
  uint32_t begin = 0;
  uint32_t end = 0;
  int32_t buffer = kUnset;
};

/// A place in global memory.
struct Global {
  uint64_t address = 0;
  bool bypass_l2 = false;
};

}  // namespace tilecast_sim
