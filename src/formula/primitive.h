// What one step of a formula can do.
#pragma once

#include <cstdint>

namespace tilecast::formula {

enum class Primitive : std::uint8_t {
  // Leaves.
  input,
  constant,
  uniform,  ///< One value for a whole call, worked out from its plain numbers.
  // Exact.
  cast,
  add,
  subtract,
  multiply,
  divide,
  floor_divide,
  remainder,
  negate,
  less,
  less_equal,
  greater,
  greater_equal,
  equal,
  not_equal,
  bit_and,
  bit_or,
  bit_xor,
  bit_not,
  shift_left,
  shift_right,
  where,
  minimum,
  maximum,
  clip,
  abs,
  sign,
  floor,
  ceil,
  round,
  trunc,
  sqrt,
  isnan,
  isinf,
  isfinite,
  // Maths.
  exp,
  expm1,
  log,
  log1p,
  log2,
  log10,
  sin,
  cos,
  tan,
  asin,
  acos,
  atan,
  atan2,
  tanh,
  sigmoid,
  erf,
  rsqrt,
  pow,
};

}  // namespace tilecast::formula
