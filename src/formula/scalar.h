// One step on one element.
#pragma once

#include <cstdint>
#include <span>

#include "formula/program.h"

namespace tilecast::formula {

constexpr bool is_float(DType dtype) { return kind_of(dtype) == Kind::floating; }

/// The value of an integer or a bool.
std::int64_t integer_in(const Element& element, DType dtype);

/// The value of any type. Only a large i64 is rounded.
double real_in(const Element& element, DType dtype);

/// These two convert as a cast does.
Element from_integer(std::int64_t value, DType dtype);
Element from_real(double value, DType dtype);

Element leaf_value(const Step& step, std::span<const Element> inputs,
                   std::span<const Element> uniforms);

/// The result of `step`, which is not a leaf, and whose first operand has the type `from`.
Element apply(const Step& step, DType from, const Element& a, const Element& b, const Element& c);

}  // namespace tilecast::formula
