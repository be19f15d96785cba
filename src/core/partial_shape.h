// Shape inference before every size is known. C++14 without a library, like signature.h.
#pragma once

#include <cstdint>

#include "core/signature.h"

namespace tilecast {

constexpr std::int64_t kUnknownSize = -1;
constexpr std::int64_t kUnknownRank = -2;

/// A shape in CANN's notation: a size may be -1, and the whole may be [-2].
struct PartialShape {
  static constexpr int kCapacity = 64;

  int rank = 0;
  std::int64_t sizes[kCapacity] = {};

  constexpr bool has_rank() const { return rank != 1 || sizes[0] != kUnknownRank; }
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

/// An unknown size that meets n > 1, or 0, can only be 1 or the same, so the result is known.
constexpr bool broadcast_into(PartialShape& result, const PartialShape& shape, int trailing) {
  const int first = result.rank - trailing - shape.rank;
  for (int axis = 0; axis < shape.rank; ++axis) {
    const std::int64_t size = shape.sizes[axis];
    std::int64_t& wide = result.sizes[first + axis];
    if (size == 1) continue;
    if (wide == 1 || wide == kUnknownSize) wide = size;
    if (size != wide && size != kUnknownSize) return false;
  }
  return true;
}

constexpr bool may_expand(const PartialShape& shape, const PartialShape& target) {
  if (!shape.has_rank()) return true;
  if (shape.rank > target.rank) return false;
  for (int axis = 0; axis < shape.rank; ++axis) {
    const std::int64_t size = shape.sizes[axis];
    const std::int64_t wide = target.sizes[target.rank - shape.rank + axis];
    if (size != wide && size != 1 && size != kUnknownSize && wide != kUnknownSize) return false;
  }
  return true;
}

}  // namespace partial_shape_detail

/// Works out `result` from one shape for each input. Returns null, or why no sizes could fit.
constexpr const char* infer_partial_shape(const Signature& signature, const PartialShape* inputs,
                                          PartialShape& result) {
  using namespace partial_shape_detail;
  const int count = signature.input_count();
  bool has_rank = true;
  result.rank = 0;
  for (int i = 0; i < count; ++i) {
    const Role role = signature.inputs[i].role;
    if (const char* problem = check_input(inputs[i], role)) return problem;
    if (role == Role::expanded) continue;
    has_rank = has_rank && inputs[i].has_rank();
    while (result.rank < inputs[i].rank + trailing_axes(role)) result.sizes[result.rank++] = 1;
  }
  for (int i = 0; i < count; ++i) {
    const Role role = signature.inputs[i].role;
    if (role == Role::expanded || !inputs[i].has_rank()) continue;
    if (!broadcast_into(result, inputs[i], trailing_axes(role))) return "shapes do not broadcast";
  }
  if (!has_rank) {
    result.rank = 1;
    result.sizes[0] = kUnknownRank;
    return nullptr;
  }
  for (int i = 0; i < count; ++i) {
    if (signature.inputs[i].role == Role::expanded && !may_expand(inputs[i], result)) {
      return "an input does not expand to the shape that the others give";
    }
  }
  return nullptr;
}

}  // namespace tilecast
