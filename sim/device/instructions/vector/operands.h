// A call's operands, as a Walk and the loops over its runs need them.
#pragma once

#include <algorithm>
#include <cstring>

#include "sim/device/instructions/lanes.h"
#include "sim/device/instructions/types.h"
#include "sim/device/instructions/vector/halves.h"
#include "sim/device/instructions/vector/pieces.h"
#include "tilecast_sim/vector_call.h"

namespace tilecast_sim::lanewise {

static_assert(Strides::kDense == VectorOperand::kDense);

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

inline VectorOperand walked(const char* name, Mode mode, const Operand& operand, Strides strides) {
  return {name, mode, *operand.tensor, element_width(operand.type), strides.block, strides.repeat};
}

template <class T>
T scalar_as(const Operand& operand) {
  T value;
  std::memcpy(static_cast<void*>(&value), &operand.scalar, sizeof value);
  return value;
}

/// Gives an operand's elements as T, whether it holds T, halves that must be widened, or a scalar.
template <class T>
class Source {
 public:
  /// `index` is the operand's in the walk, if it is a tensor.
  Source(const Walk& walk, std::size_t index, const Operand& operand)
      : walk_(walk),
        index_(index),
        is_tensor_(operand.tensor != nullptr),
        is_half_(operand.type == Type::f16) {
    if (is_tensor_ || operand.type == Type::other) return;
    const T value = is_half_ ? static_cast<T>(scalar_as<half>(operand)) : scalar_as<T>(operand);
    std::fill_n(piece_.begin(), std::min<std::size_t>(kPiece, walk.elements()), value);
  }

  /// At most a piece.
  const T* read(const Walk::Run& run, std::size_t first, std::size_t count) {
    if (!is_tensor_) return piece_.data();
    if constexpr (std::is_same_v<T, float>) {
      if (is_half_) {
        half_conversions().widen(walk_.data<std::uint16_t>(run, index_) + first, piece_.data(),
                                 count);
        return piece_.data();
      }
    }
    return walk_.data<T>(run, index_) + first;
  }

 private:
  const Walk& walk_;
  std::size_t index_;
  bool is_tensor_;
  bool is_half_;
  alignas(32) Piece<T> piece_;
};

}  // namespace tilecast_sim::lanewise
