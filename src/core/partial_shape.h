// Shape inference before every size is known. C++14 without a library, like signature.h.
#pragma once

#include <cstdint>

#include "core/broadcast.h"
#include "core/signature.h"

namespace tilecast {

constexpr std::int64_t kUnknownRank = -2;

/// A shape in CANN's notation: a size may be -1, and the whole may be [-2].
struct PartialShape {
  static constexpr int kCapacity = 64;

  int rank = 0;
  std::int64_t sizes[kCapacity] = {};

  constexpr bool has_rank() const { return rank != 1 || sizes[0] != kUnknownRank; }
  constexpr ShapeView view() const { return {sizes, rank}; }
};

namespace partial_shape_detail {

constexpr const char* check_input(const PartialShape& shape, Role role) {
  if (!shape.has_rank()) return nullptr;
  for (int axis = 0; axis < shape.rank; ++axis) {
    if (shape.sizes[axis] < kUnknownSize) return "a size is negative";
  }
  const bool is_vector = role == Role::column || role == Role::row;
  return is_vector && shape.rank != 1 ? "a vector must have rank 1" : nullptr;
}

}  // namespace partial_shape_detail

/// Works out `result` from one shape for each input. Returns null, or why no sizes could fit.
constexpr const char* infer_partial_shape(const Parameter* parameters, int count,
                                          const PartialShape* inputs, PartialShape& result) {
  using namespace partial_shape_detail;
  bool has_rank = true;
  result.rank = 0;
  for (int i = 0; i < count; ++i) {
    const Role role = parameters[i].role;
    if (const char* problem = check_input(inputs[i], role)) return problem;
    if (role == Role::expanded) continue;
    has_rank = has_rank && inputs[i].has_rank();
    while (result.rank < inputs[i].rank + trailing_axes(role)) result.sizes[result.rank++] = 1;
  }
  for (int i = 0; i < count; ++i) {
    const Role role = parameters[i].role;
    if (role == Role::expanded || !inputs[i].has_rank()) continue;
    if (!broadcast_into(result.sizes, result.rank, inputs[i].view(), trailing_axes(role)))
      return "shapes do not broadcast";
  }
  if (!has_rank) {
    result.rank = 1;
    result.sizes[0] = kUnknownRank;
    return nullptr;
  }
  for (int i = 0; i < count; ++i) {
    if (parameters[i].role == Role::expanded && inputs[i].has_rank() &&
        !expands_to(inputs[i].view(), result.view())) {
      return "an input does not expand to the shape that the others give";
    }
  }
  return nullptr;
}

constexpr const char* infer_partial_shape(const Signature& signature, const PartialShape* inputs,
                                          PartialShape& result) {
  return infer_partial_shape(signature.inputs, signature.input_count(), inputs, result);
}

}  // namespace tilecast
