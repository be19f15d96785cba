#pragma once

#include <cstdint>

#include "tilecast/dims.h"
#include "tilecast/dtype.h"

namespace tilecast {

/// A read-only tensor in memory that someone else owns.
///
/// `data` points at element [0, 0, ...] and is aligned for the type. Strides count elements and may
/// be zero or negative; without them the layout is dense and row-major. A view is only a
/// description: the operator that receives it checks it.
class ConstTensorView {
 public:
  ConstTensorView(const void* data, DType dtype, const Dims& shape, const Dims& strides)
      : data_(data), dtype_(dtype), shape_(shape), strides_(strides) {}

  ConstTensorView(const void* data, DType dtype, const Dims& shape)
      : ConstTensorView(data, dtype, shape, shape) {
    std::uint64_t stride =
        1;  // Unsigned, so that an absurd shape is an error later and not UB now.
    for (int axis = shape.size() - 1; axis >= 0; --axis) {
      strides_[axis] = static_cast<std::int64_t>(stride);
      stride *= static_cast<std::uint64_t>(shape[axis]);
    }
  }

  template <class T>
  ConstTensorView(const T* data, const Dims& shape) : ConstTensorView(data, dtype_of<T>(), shape) {}

  template <class T>
  ConstTensorView(const T* data, const Dims& shape, const Dims& strides)
      : ConstTensorView(data, dtype_of<T>(), shape, strides) {}

  const void* data() const { return data_; }
  DType dtype() const { return dtype_; }
  int rank() const { return shape_.size(); }
  const Dims& shape() const { return shape_; }
  const Dims& strides() const { return strides_; }

 private:
  const void* data_;
  DType dtype_;
  Dims shape_;
  Dims strides_;
};

/// A tensor that may be written. It also serves wherever a ConstTensorView does.
class TensorView : public ConstTensorView {
 public:
  TensorView(void* data, DType dtype, const Dims& shape) : ConstTensorView(data, dtype, shape) {}

  TensorView(void* data, DType dtype, const Dims& shape, const Dims& strides)
      : ConstTensorView(data, dtype, shape, strides) {}

  template <class T>
  TensorView(T* data, const Dims& shape) : TensorView(data, dtype_of<T>(), shape) {}

  template <class T>
  TensorView(T* data, const Dims& shape, const Dims& strides)
      : TensorView(data, dtype_of<T>(), shape, strides) {}

  void* data() const { return const_cast<void*>(ConstTensorView::data()); }
};

}  // namespace tilecast
