// What each step of a formula gives, as docs/formulas.md states it. It shares no code with the
// library's typing or its evaluator.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/tensor.h"

namespace tilecast::test {

/// The values of one step, for every element of the result in row-major order.
struct Column {
  DType dtype = DType::f32;  ///< For a plain number: bool, i64 or f64.
  bool is_number = false;
  bool is_fixed = false;  ///< It may be known before any tensor is read.
  /// 16-bit floats are held as f32. A single entry stands for all.
  std::vector<std::uint64_t> bits;

  Value at(std::int64_t index) const;

  /// The type of an output that is this step, and its values.
  DType result_type() const;
  Value result(std::int64_t index) const;
};

Column column_of(const Number& number);

/// `tensor` broadcast to `shape`.
Column column_of(const Tensor& tensor, const Shape& shape);

/// `name` is a sign, a function or a type. Gives nothing if the rules refuse those operands.
///
/// A maths function has no single right value. So it is computed by a formula of that one step,
/// which must be near the C library's value, and whose bits every other formula must then repeat.
/// For the same reason it is refused on fixed operands, where the library may fold it.
std::optional<Column> apply_step(const std::string& name,
                                 const std::vector<const Column*>& operands);

}  // namespace tilecast::test
