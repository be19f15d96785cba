#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "tilecast_sim/host/report.h"

namespace gert {

/// As in CANN, the places past the rank can be read and written, and start as 0.
class Shape {
 public:
  enum : size_t { kMaxDimNum = 25 };
  enum : int64_t { kInvalidDimValue = INT64_MIN };

  Shape() = default;
  Shape(const std::initializer_list<int64_t>& dims) {
    for (const int64_t dim : dims) AppendDim(dim);
  }

  size_t GetDimNum() const { return rank_; }
  bool IsScalar() const { return rank_ == 0; }
  int64_t GetDim(size_t index) const { return dims_[checked(index)]; }
  const int64_t& operator[](size_t index) const { return dims_[checked(index)]; }
  int64_t& operator[](size_t index) { return dims_[checked(index)]; }

  /// 1 for a scalar, and kInvalidDimValue on overflow.
  int64_t GetShapeSize() const {
    int64_t size = 1;
    for (size_t i = 0; i < rank_; ++i) {
      if (__builtin_mul_overflow(size, dims_[i], &size)) return kInvalidDimValue;
    }
    return size;
  }

  void SetScalar() { rank_ = 0; }
  void SetDimNum(size_t rank) { rank_ = rank == 0 ? 0 : checked(rank - 1) + 1; }
  /// The rank grows to `index`, not past it: CANN's does the same.
  void SetDim(size_t index, int64_t dim) {
    dims_[checked(index)] = dim;
    if (rank_ < index) rank_ = index;
  }
  Shape& AppendDim(int64_t dim) {
    dims_[checked(rank_)] = dim;
    ++rank_;
    return *this;
  }

  bool operator==(const Shape& other) const {
    for (size_t i = 0; i < rank_; ++i) {
      if (dims_[i] != other.dims_[i]) return false;
    }
    return rank_ == other.rank_;
  }
  bool operator!=(const Shape& other) const { return !(*this == other); }

 private:
  static size_t checked(size_t index) {
    if (index < kMaxDimNum) return index;
    tilecast_sim::host::mistake("a gert::Shape has dimensions 0 to 24, but %td was used",
                                static_cast<ptrdiff_t>(index));
  }

  size_t rank_ = 0;
  int64_t dims_[kMaxDimNum] = {};
};

/// In elements.
class Stride {
 public:
  Stride() = default;
  Stride(const std::initializer_list<int64_t>& strides) : strides_(strides) {}

  size_t GetDimNum() const { return strides_.GetDimNum(); }
  void SetDimNum(size_t rank) { strides_.SetDimNum(rank); }
  int64_t GetStride(size_t index) const { return strides_[index]; }
  void SetStride(size_t index, int64_t stride) { strides_.SetDim(index, stride); }
  const int64_t& operator[](size_t index) const { return strides_[index]; }
  int64_t& operator[](size_t index) { return strides_[index]; }
  Stride& AppendStride(int64_t stride) {
    strides_.AppendDim(stride);
    return *this;
  }

  bool operator==(const Stride& other) const { return strides_ == other.strides_; }
  bool operator!=(const Stride& other) const { return !(*this == other); }

 private:
  Shape strides_;
};

class StorageShape {
 public:
  StorageShape() = default;
  StorageShape(const std::initializer_list<int64_t>& origin,
               const std::initializer_list<int64_t>& storage)
      : origin_(origin), storage_(storage) {}

  const Shape& GetShape() const { return origin_; }
  const Shape& GetOriginShape() const { return origin_; }
  const Shape& GetStorageShape() const { return storage_; }
  Shape& MutableShape() { return origin_; }
  Shape& MutableOriginShape() { return origin_; }
  Shape& MutableStorageShape() { return storage_; }

  bool operator==(const StorageShape& other) const {
    return origin_ == other.origin_ && storage_ == other.storage_;
  }
  bool operator!=(const StorageShape& other) const { return !(*this == other); }

 private:
  Shape origin_;
  Shape storage_;
};

}  // namespace gert
