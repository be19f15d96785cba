#pragma once

#include <cstddef>

#include "core/arguments.h"
#include "core/dtype.h"
#include "core/shape.h"
#include "tilecast/tensor_view.h"

namespace tilecast::python {

/// The memory of a Python object, filled in by whichever reader knows the object's kind.
struct Array {
  void* data;
  DType dtype;
  bool writable;
  Dims shape;
  Dims strides;

  TensorView view() const { return {data, dtype, shape, strides}; }
};

inline std::size_t bytes_of(const Result& result) {
  return static_cast<std::size_t>(*element_count(result.shape)) * size_of(result.dtype);
}

}  // namespace tilecast::python
