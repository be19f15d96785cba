// The vector calls that a formula comes to on Atlas A2/A3. The kernel that walks them includes
// this, so it is C++14.
#pragma once

#include <cstdint>

namespace tilecast {
namespace ascend {

/// A type as a call sees it.
enum class Lane : std::uint8_t { f16, bf16, f32, i8, u8, i16, u16, i32, u32, i64 };

constexpr int lane_bits(Lane lane) {
  if (lane == Lane::i64) return 64;
  if (lane == Lane::f32 || lane == Lane::i32 || lane == Lane::u32) return 32;
  return lane == Lane::i8 || lane == Lane::u8 ? 8 : 16;
}

enum class Opcode : std::uint8_t {
  // Two tensors. These can be joins.
  add,
  sub,
  mul,
  div,
  max,
  min,
  bit_and,
  bit_or,
  // A tensor and the scalar.
  adds,
  muls,
  maxs,
  mins,
  shift_left,  ///< A uniform count past the lane's width, or below 0, acts as that width.
  shift_right,
  // One tensor.
  bit_not,
  abs,
  exp,
  ln,
  sqrt,
  cast,
  // The others.
  duplicate,       ///< The scalar.
  compare,         ///< Two tensors, to one bit for each lane.
  compare_scalar,  ///< A tensor and the scalar, likewise.
  select,          ///< Bits, and two tensors.
  select_scalar,   ///< Bits, a tensor, and the scalar.
  axpy,            ///< first + second * scalar, in the place of the first.
  fused_mul_add,   ///< first * second + third, in the place of the first.
  low_words,       ///< Of 8-byte elements.
  high_words,
  join_words,  ///< The low and the high words, to 8-byte elements.
};

constexpr bool can_join(Opcode opcode) { return opcode <= Opcode::bit_or; }
constexpr bool is_select(Opcode opcode) {
  return opcode == Opcode::select || opcode == Opcode::select_scalar;
}
constexpr bool overwrites_first(Opcode opcode) {
  return opcode == Opcode::axpy || opcode == Opcode::fused_mul_add;
}

/// A call, apart from its tensors.
struct Action {
  Opcode opcode;
  Lane lane;          ///< Of the sources.
  Lane result_lane;   ///< The same, but for a cast.
  std::uint8_t mode;  ///< A `RoundMode` or a `CMPMODE`.
  /// A call covers `count * bits / (bits of its lane)` lanes for `count` elements of the formula.
  std::uint8_t bits;
  /// The scalar's bits are the low ones of 32-bit word `uniform_word` of the call's uniforms, where
  /// each has two words. If that is negative, they are `constant`.
  std::int16_t uniform_word;
  std::uint32_t constant;
};

}  // namespace ascend
}  // namespace tilecast
