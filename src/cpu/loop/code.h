// A loop's body as machine operations, which both the interpreter and the code generator run.
//
// Each operation works on one element and has one exact meaning, so that the two give the same
// bits. How many elements share a register is each one's own affair.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace tilecast::cpu {

/// Integers have no sign: operations do. A mask is as wide as the values that it chooses between.
enum class Lane : std::uint8_t { i8, i16, i32, i64, f32, f64, mask8, mask16, mask32, mask64 };

constexpr bool is_float(Lane lane) { return lane == Lane::f32 || lane == Lane::f64; }
constexpr bool is_mask(Lane lane) { return lane >= Lane::mask8; }

constexpr int bytes_of(Lane lane) {
  constexpr std::array kBytes = {1, 2, 4, 8, 4, 8, 1, 2, 4, 8};
  return kBytes[static_cast<std::size_t>(lane)];
}

constexpr Lane integer_lane(int bytes) {
  return bytes == 1 ? Lane::i8 : bytes == 2 ? Lane::i16 : bytes == 4 ? Lane::i32 : Lane::i64;
}

constexpr Lane mask_lane(int bytes) {
  return static_cast<Lane>(static_cast<int>(integer_lane(bytes)) + static_cast<int>(Lane::mask8));
}

/// The operands are called a, b, c and d.
enum class Op : std::uint8_t {
  load,      ///< Stream `immediate`. Never a mask, like the next three.
  hold,      ///< The one element that stream `immediate` has for this row.
  uniform,   ///< Uniform `immediate`.
  constant,  ///< The bits `immediate`.

  // Integers, which wrap, and floats.
  add,
  subtract,
  multiply,
  minimum,  ///< a < b ? a : b, with integers signed.
  maximum,  ///< a > b ? a : b

  // Integers.
  minimum_unsigned,
  maximum_unsigned,
  shift_left,  ///< These three by `immediate`, which is less than the width.
  shift_right,
  shift_right_signed,
  shift_left_by,  ///< These three, for i32 and i64, by b, which is less than the width.
  shift_right_by,
  shift_right_signed_by,
  round_high,  ///< a + 0x7FFF + (a >> 16 & 1), which rounds an i32's upper half to nearest even.

  // Floats.
  divide,
  sqrt,
  multiply_add,          ///< a * b + c, rounded once, like the next two.
  multiply_subtract,     ///< a * b - c
  negated_multiply_add,  ///< c - a * b
  round,                 ///< Ties go to even.
  floor,
  ceil,
  trunc,

  // Every lane.
  bit_and,
  bit_or,
  bit_xor,
  and_not,  ///< ~a & b
  bit_not,

  // These give a mask as wide as the operands. Integers are signed. NaN satisfies only `not_equal`.
  equal,
  not_equal,
  less,
  less_equal,

  select,  ///< a ? b : c, for a mask a as wide as b and c, which are not masks.

  // From a's lane to the result's.
  reinterpret,  ///< Between lanes of one width. A mask gives all ones or 0, and is never the
                ///< result.
  zero_extend,  ///< To any wider integer.
  sign_extend,  ///< To any wider integer, or from a mask to any wider mask.
  truncate,     ///< To any narrower integer, or from a mask to any narrower mask.
  widen_high,   ///< An i16 as the upper half of an i32.
  narrow_high,  ///< The upper half of an i32.
  to_float,     ///< From i32 to f32 or f64, or between f32 and f64.
  to_integer,   ///< From f32 or f64 to i32, towards zero. What does not fit gives the least i32.
  from_half,    ///< From the i16 bits of an f16 to f32.
  to_half,      ///< The reverse, to nearest even.

  lookup,  ///< The f32 at the low three bits of the i32 a, in table `immediate`.
  /// a ? function(b, c) : d, with scalar function `immediate`, for what is rare or has no
  /// instruction. The mask a is as wide as the result. b and c may have any lanes but masks.
  call,
};

/// Takes and gives bits, in the low end of each integer. The rest of an argument is 0.
using ScalarFunction = std::uint64_t (*)(std::uint64_t b, std::uint64_t c);

using Table = std::array<float, 8>;

inline constexpr int kNoValue = -1;

struct Instruction {
  Op op;
  Lane lane;  ///< Of the result.
  std::array<int, 4> operands = {kNoValue, kNoValue, kNoValue,
                                 kNoValue};  ///< Earlier instructions.
  std::uint64_t immediate = 0;

  auto operator<=>(const Instruction&) const = default;
};

struct Code {
  std::vector<Instruction> instructions;
  std::vector<int> outputs;  ///< The value that goes to each of the first streams. Never a mask.
  std::vector<Table> tables;
  std::vector<ScalarFunction> functions;
};

}  // namespace tilecast::cpu
