// Between the judge's arrays and the scalar evaluator.
#pragma once

#include <array>

#include "formula/scalar.h"
#include "tools/judge/array.h"

namespace tilecast::judge {

inline constexpr std::array kContestDTypes = {DType::f32, DType::f16, DType::bf16,
                                              DType::i8,  DType::u8,  DType::i16,
                                              DType::i32, DType::i64, DType::boolean};

/// For the type of one of `kContestDTypes`.
DType dtype_for(ContestType type);

Element element_at(const Array& array, std::int64_t index, DType as);
void set_element(Array& array, std::int64_t index, const Element& value, DType from);

/// Where the output's element `index` comes from in an input of this shape.
std::int64_t source_index(std::int64_t index, const Shape& output, const Shape& input);

}  // namespace tilecast::judge
