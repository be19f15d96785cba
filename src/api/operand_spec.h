// How operators, operands and factors are spelled on the command line. Bad text throws ValueError.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/operators.h"

namespace tilecast {

/// A tensor without its data.
struct OperandSpec {
  DType dtype;
  Dims shape;
  Dims strides;
  bool positive = false;  ///< Whoever makes up its values keeps them in [0.5, 2).
};

/// Row-major, or with `reversed` column-major. The shape must have an `element_count`.
OperandSpec dense_spec(DType dtype, const Dims& shape, bool reversed = false);

/// Reads `f16:4096x3` or `f32:scalar` (rank 0). After that may come the order of the axes in
/// memory, as `:T` (reversed) or `:P0231` (outermost first), and `:+` for positive values.
OperandSpec parse_operand_spec(std::string_view text);

/// `text` without the `:T`, `:P0231` and `:+` at its end.
std::string_view without_operand_flags(std::string_view text);

DType parse_dtype(std::string_view name);

/// Reads `true`, `false`, a decimal integer, or a float (`inf` and `nan` too). Gives nothing for
/// other text, and throws for a number that is out of range.
std::optional<Number> parse_number(std::string_view text);

/// The operator's factors in the order of its signature, 1 where not given.
std::vector<Number> parse_factors(const Operator& op, const std::optional<std::string>& alpha,
                                  const std::optional<std::string>& beta);

}  // namespace tilecast
