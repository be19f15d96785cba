// Shapes, and tensors in host memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <utility>
#include <vector>

#include "graph/ascend_string.h"
#include "graph/ge_error_codes.h"
#include "graph/types.h"

namespace ge {

class Shape {
 public:
  Shape() = default;
  explicit Shape(const std::vector<int64_t>& dims) : dims_(dims) {}

  /// 0 if the rank is unknown.
  size_t GetDimNum() const { return dims_ == UNKNOWN_RANK ? 0 : dims_.size(); }
  int64_t GetDim(size_t index) const { return index < dims_.size() ? dims_[index] : 0; }
  std::vector<int64_t> GetDims() const { return dims_; }

  graphStatus SetDim(size_t index, int64_t value) {
    if (index >= dims_.size()) return GRAPH_FAILED;
    dims_[index] = value;
    return GRAPH_SUCCESS;
  }

  /// 0 without dimensions or on overflow, and -1 if one is unknown.
  int64_t GetShapeSize() const {
    int64_t size = dims_.empty() ? 0 : 1;
    for (const int64_t dim : dims_) {
      if (dim < 0) return -1;
      if (__builtin_mul_overflow(size, dim, &size)) return 0;
    }
    return size;
  }

 private:
  std::vector<int64_t> dims_;
};

class TensorDesc {
 public:
  TensorDesc() = default;
  explicit TensorDesc(Shape shape, Format format = FORMAT_ND, DataType type = DT_FLOAT) {
    Update(shape, format, type);
  }

  void Update(const Shape& shape, Format format = FORMAT_ND, DataType type = DT_FLOAT) {
    shape_ = shape;
    format_ = format;
    type_ = type;
  }

  Shape GetShape() const { return shape_; }
  void SetShape(const Shape& shape) { shape_ = shape; }
  Format GetFormat() const { return format_; }
  void SetFormat(Format format) { format_ = format; }
  DataType GetDataType() const { return type_; }
  void SetDataType(DataType type) { type_ = type; }
  Placement GetPlacement() const { return placement_; }
  void SetPlacement(Placement placement) { placement_ = placement; }

  // A program's own notes: no layout is ever changed, so nothing else reads them.
  Shape GetOriginShape() const { return origin_shape_; }
  void SetOriginShape(const Shape& shape) { origin_shape_ = shape; }
  Format GetOriginFormat() const { return origin_format_; }
  void SetOriginFormat(Format format) { origin_format_ = format; }
  int64_t GetRealDimCnt() const { return real_dim_count_; }
  void SetRealDimCnt(int64_t count) { real_dim_count_ = count; }
  int64_t GetSize() const { return size_; }
  void SetSize(int64_t size) { size_ = size; }

 private:
  Shape shape_;
  Shape origin_shape_;
  Format format_ = FORMAT_ND;
  Format origin_format_ = FORMAT_ND;
  DataType type_ = DT_FLOAT;
  Placement placement_ = kPlacementHost;
  int64_t real_dim_count_ = 0;
  int64_t size_ = 0;
};

/// A handle: copies share one description and one buffer. Data given to it is copied.
class Tensor {
 public:
  Tensor() = default;
  Tensor(const Tensor&) = default;  // No moves, which would leave an empty handle behind.
  Tensor& operator=(const Tensor&) = default;
  explicit Tensor(const TensorDesc& desc) { SetTensorDesc(desc); }
  Tensor(const TensorDesc& desc, const std::vector<uint8_t>& data) : Tensor(desc) { SetData(data); }
  Tensor(const TensorDesc& desc, const uint8_t* data, size_t size) : Tensor(desc) {
    SetData(data, size);
  }

  Tensor Clone() const { return Tensor(state_->desc, GetData(), GetSize()); }

  TensorDesc GetTensorDesc() const { return state_->desc; }
  DataType GetDataType() const { return state_->desc.GetDataType(); }
  Format GetFormat() const { return state_->desc.GetFormat(); }
  graphStatus SetTensorDesc(const TensorDesc& desc) {
    state_->desc = desc;
    return GRAPH_SUCCESS;
  }

  const uint8_t* GetData() const { return state_->data.get(); }
  uint8_t* GetData() { return state_->data.get(); }
  size_t GetSize() const { return state_->size; }

  graphStatus SetData(const std::vector<uint8_t>& data) {
    return SetData(data.data(), data.size());
  }

  graphStatus SetData(const uint8_t* data, size_t size) {
    if (data == nullptr && size != 0) return GRAPH_FAILED;
    uint8_t* copy = new uint8_t[size];
    if (size != 0) std::memcpy(copy, data, size);
    return SetData(copy, size, std::default_delete<uint8_t[]>());
  }

  /// Takes `data` over without copying it.
  template <class Deleter>
  graphStatus SetData(uint8_t* data, size_t size, Deleter deleter) {
    if (data == nullptr && size != 0) return GRAPH_FAILED;
    state_->data.reset(data, std::move(deleter));
    state_->size = size;
    return GRAPH_SUCCESS;
  }

 private:
  struct State {
    TensorDesc desc;
    std::shared_ptr<uint8_t> data;
    size_t size = 0;
  };

  std::shared_ptr<State> state_ = std::make_shared<State>();
};

}  // namespace ge
