#pragma once

#include "exe_graph/runtime/shape.h"
#include "graph/types.h"

namespace gert {

enum TensorPlacement { kOnDeviceHbm, kOnHost, kFollowing, kOnDeviceP2p, kTensorPlacementEnd };

/// No layout is ever changed, so no axes are ever added.
class ExpandDimsType {};

class StorageFormat {
 public:
  explicit StorageFormat(ge::Format format = ge::FORMAT_ND) : origin_(format), format_(format) {}
  StorageFormat(ge::Format origin, ge::Format storage, const ExpandDimsType& /*added*/)
      : origin_(origin), format_(storage) {}

  ge::Format GetOriginFormat() const { return origin_; }
  ge::Format GetStorageFormat() const { return format_; }

 private:
  ge::Format origin_;
  ge::Format format_;
};

class CompileTimeTensorDesc {
 public:
  CompileTimeTensorDesc(ge::DataType dtype, ge::Format format) : dtype_(dtype), format_(format) {}
  CompileTimeTensorDesc(ge::DataType dtype, const StorageFormat& format)
      : dtype_(dtype), format_(format) {}

  ge::DataType GetDataType() const { return dtype_; }
  void SetDataType(ge::DataType dtype) { dtype_ = dtype; }
  const StorageFormat& GetFormat() const { return format_; }
  ge::Format GetOriginFormat() const { return format_.GetOriginFormat(); }
  ge::Format GetStorageFormat() const { return format_.GetStorageFormat(); }

 private:
  ge::DataType dtype_;
  StorageFormat format_;
};

class Tensor : public CompileTimeTensorDesc {
 public:
  Tensor(const StorageShape& shape, ge::DataType dtype, ge::Format format, const void* data)
      : CompileTimeTensorDesc(dtype, format), shape_(shape), data_(data) {}
  Tensor(const StorageShape& shape, const StorageFormat& format, TensorPlacement placement,
         ge::DataType dtype, const void* data)
      : CompileTimeTensorDesc(dtype, format),
        shape_(shape),
        data_(placement == kOnHost ? data : nullptr) {}

  const StorageShape& GetShape() const { return shape_; }
  StorageShape& GetShape() { return shape_; }
  const Shape& GetOriginShape() const { return shape_.GetOriginShape(); }
  const Shape& GetStorageShape() const { return shape_.GetStorageShape(); }
  Shape& MutableOriginShape() { return shape_.MutableOriginShape(); }
  Shape& MutableStorageShape() { return shape_.MutableStorageShape(); }
  int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }

  /// In bytes.
  size_t GetSize() const {
    const int64_t bytes = ge::GetSizeInBytes(GetShapeSize(), GetDataType());
    return bytes < 0 ? 0 : static_cast<size_t>(bytes);
  }
  TensorPlacement GetPlacement() const { return data_ != nullptr ? kOnHost : kOnDeviceHbm; }

  const void* GetAddr() const {
    if (data_ != nullptr) return data_;
    return tilecast_sim::host::absent(
        "a tensor's data was null: host code sees the values only of inputs that are declared "
        "with ValueDepend or as a data dependency");
  }
  template <typename T>
  const T* GetData() const {
    return static_cast<const T*>(GetAddr());
  }

 private:
  StorageShape shape_;
  const void* data_;
};

}  // namespace gert
