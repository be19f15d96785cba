// Shapes, views and formats.
#pragma once

#include "aclnn/opdev/data_type_utils.h"

namespace op {

void ToShape(const int64_t* dims, uint64_t rank, Shape& shape);
inline void ToShape(const ShapeVector& dims, Shape& shape) {
  ToShape(dims.data(), dims.size(), shape);
}
ShapeVector ToShapeVector(const Shape& shape);
void ToContiguousStrides(const Shape& shape, Strides& strides);

bool BroadcastInferShape(const Shape& a, const Shape& b, Shape& result);
inline bool CheckBroadcastShape(const Shape& a, const Shape& b) {
  Shape unused;
  return BroadcastInferShape(a, b, unused);
}

inline bool IsContiguous(const aclTensor* tensor) {
  return tensor == nullptr || tensor->is_dense();
}
/// Whether the view lies within its storage shape.
bool Validate(const aclTensor* tensor);

/// Whether the format has blocks or padding of its own, as FRACTAL_NZ does.
bool IsPrivateFormat(Format format);
inline int32_t GetPrimaryFormat(int32_t format) { return ge::GetPrimaryFormat(format); }
inline Format GetPrimaryFormat(Format format) { return static_cast<Format>(format & 0xff); }
inline Format ToOpFormat(aclFormat format) { return static_cast<Format>(format & 0xff); }
inline aclFormat ToAclFormat(Format format) { return static_cast<aclFormat>(format); }

ge::AscendString ToString(const Shape& shape);
ge::AscendString ToString(const Strides& strides);
ge::AscendString ToString(Format format);

}  // namespace op
