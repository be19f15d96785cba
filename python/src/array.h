#pragma once

#include <cstddef>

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
};

/// A dense array that is yet to be made.
struct NewArray {
  DType dtype;
  const Dims& shape;
  const Dims& strides;

  std::size_t bytes() const {
    return static_cast<std::size_t>(*element_count(shape)) * size_of(dtype);
  }
};

}  // namespace tilecast::python
