// Each kind of step as machine operations.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>

#include "cpu/loop/builder.h"
#include "cpu/loop/lower/bf16.h"
#include "cpu/loop/lower/range.h"
#include "formula/program.h"
#include "formula/scalar.h"

namespace tilecast::cpu::lowering {

using formula::Primitive;

/// The result of a step.
struct Item {
  DType type = {};
  Range range;
  /// A bool is a mask of any width, or a byte of which all but 0 are true. A 16-bit float is an
  /// f32.
  Value value = {};
  /// The bits of a 16-bit float. Whichever of its two forms is never read costs nothing.
  Value narrow = {};
};

constexpr bool is_narrow_float(DType type) { return computing_type(type) != type; }

/// The lane of a type in memory.
constexpr Lane lane_of(DType type) {
  if (type == DType::f32) return Lane::f32;
  return type == DType::f64 ? Lane::f64 : integer_lane(size_of(type));
}

inline std::optional<Element> constant_in(const Item& item) {
  const Instruction& instruction = item.value.builder->instruction(item.value);
  if (instruction.op != Op::constant) return std::nullopt;
  return std::bit_cast<Element>(instruction.immediate);
}

/// A step of two operands by the scalar evaluator, for the cases that vectors do not cover.
template <Primitive P, DType Type>
std::uint64_t evaluated(std::uint64_t a, std::uint64_t b) {
  return std::bit_cast<std::uint64_t>(
      formula::apply({P, Type}, Type, std::bit_cast<Element>(a), std::bit_cast<Element>(b), {}));
}

/// `a` where the mask is set, and 0 elsewhere.
inline Value only_where(Value mask, Value a) {
  return reinterpret(a.lane, resized(mask, bytes_of(a.lane))) & a;
}

inline Value except_where(Value mask, Value a) {
  return apply(Op::and_not, reinterpret(a.lane, resized(mask, bytes_of(a.lane))), a);
}

// By the type of their operands. `greater` and `greater_equal` have been turned round, and `clip`
// split in two. An operand that the primitive lacks is a copy of `a`.
Value float_step(Primitive primitive, const Item& a, const Item& b);
Value integer_step(Primitive primitive, const Item& a, const Item& b);
Value bool_step(Primitive primitive, Value a, Value b);

/// `where`. `yes` and `no` have one lane, unless they are bools.
Value choose(Value condition, Value yes, Value no);
Value choose_bool(Value condition, Value yes, Value no);

/// A bool as 0 or 1 in an i8.
Value bool_byte(Value a);

/// An item of a type from its bits in memory.
Item from_stored(Value bits, DType type, const Range& range);
Value to_stored(const Item& item);

/// `range` is the result's.
Item cast(const Item& a, DType to, const Range& range, Bf16Rounder& rounder);

/// Wraps, or extends as the type's sign says.
Value resized_integer(const Item& a, Lane lane);

}  // namespace tilecast::cpu::lowering
