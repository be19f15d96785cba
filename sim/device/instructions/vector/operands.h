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

inline VectorOperand walked(const char* name, Mode mode, const Operand& operand, Strides strides) {
  return {name, mode, *operand.tensor, element_width(operand.type), strides.block, strides.repeat};
}

/// Ascend 950 takes elements of 8 and of 64 bits only with a count. Reports the other form.
inline bool lacks_strided_form(Core& core, const Call& call, Type type) {
  const std::uint32_t width = element_width(type);
  if (!core.architecture().has_vector_registers || call.layout.lanes.form == Lanes::Form::count ||
      width == 16 || width == 32)
    return false;
  core.error(Check::bad_parameter, call.site, "on {}, {} takes {} only with a count",
             core.architecture().products, call.name, spelling(type))
      .fix("use the overload that takes a count");
  return true;
}

template <class T>
T scalar_as(const Operand& operand) {
  T value;
  std::memcpy(static_cast<void*>(&value), &operand.scalar, sizeof value);
  return value;
}

/// Gives an operand's elements as T, whether it holds T, 16-bit floats that must be widened, or a
/// scalar.
template <class T>
class Source {
 public:
  /// `index` is the operand's in the walk, if it is a tensor.
  Source(const Walk& walk, std::size_t index, const Operand& operand)
      : walk_(walk),
        index_(index),
        is_tensor_(operand.tensor != nullptr),
        is_half_(operand.type == Type::f16),
        is_bfloat_(operand.type == Type::bf16) {
    if (is_tensor_ || operand.type == Type::other) return;
    const T value = is_half_     ? static_cast<T>(scalar_as<half>(operand))
                    : is_bfloat_ ? static_cast<T>(scalar_as<bfloat16_t>(operand))
                                 : scalar_as<T>(operand);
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
      if (is_bfloat_) {
        std::copy_n(walk_.data<bfloat16_t>(run, index_) + first, count, piece_.begin());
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
  bool is_bfloat_;
  alignas(32) Piece<T> piece_;
};

}  // namespace tilecast_sim::lanewise
