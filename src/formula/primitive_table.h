// The one table of primitives: how each is written and typed, and what it means.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "formula/primitive.h"

namespace tilecast::formula {

/// Python's precedence, from the loosest to the tightest.
enum class Binding : std::uint8_t {
  comparison,
  bit_or,
  bit_xor,
  bit_and,
  shift,
  sum,
  product,
  prefix,
  power,
  atom,  ///< A name, a literal or a call.
};

/// Which types a primitive takes, once its operands are promoted, and which it gives.
enum class TypeRule : std::uint8_t {
  leaf,
  cast,
  any,         ///< Keeps the type, like the next five.
  magnitude,   ///< Leaves a bool as it is.
  rounding,    ///< Leaves an integer or a bool as it is.
  numeric,     ///< Refuses bool.
  bitwise,     ///< Refuses floats.
  integer,     ///< Refuses both.
  floating,    ///< Makes f32 of integers and bool.
  comparison,  ///< Gives bool.
  test,        ///< Gives bool, and asks only about floats.
  choice,      ///< The first operand is a condition, and has no say in the type.
};

/// Operands that a primitive does not have are 0. The result is then rounded or wrapped to the
/// step's type. Leaves, `cast` and `where` only move values, and have no functions.
struct Meaning {
  std::string_view text;  ///< The C++ of the functions: an expression in a, b and c.
  double (*real)(double, double, double) = nullptr;
  std::int64_t (*integer)(std::int64_t, std::int64_t, std::int64_t) = nullptr;
  /// For f32, where rounding `real` once would give other bits.
  float (*single)(float, float) = nullptr;
};

struct PrimitiveInfo {
  Primitive primitive;
  std::string_view name;
  std::string_view spelling;  ///< An operator's sign, or a function's name.
  int arity;
  Binding binding;
  TypeRule rule;
  int ulps;  ///< The most that a float result may be off on the CPU. 0 for an exact step.
  Meaning meaning;
};

/// In the order of the enumerators.
std::span<const PrimitiveInfo> primitives();

const PrimitiveInfo& info_of(Primitive primitive);

/// Whether it is written as `name(...)`. Casts are not: they go by the names of the types.
bool is_function(const PrimitiveInfo& info);

/// These give null if there is none.
const PrimitiveInfo* function_named(std::string_view name);
const PrimitiveInfo* operator_spelt(std::string_view sign, int arity);

}  // namespace tilecast::formula
