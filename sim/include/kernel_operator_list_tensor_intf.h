// A dynamic input or output: a list of tensors behind one address.
//
// In 64-bit words, a list is: the offset of its addresses in bytes; for each tensor, its rank (with
// the count or its index in the high half) and sizes; then the address of each.
#pragma once

#include "kernel_operator.h"

namespace AscendC {

template <class T>
class TensorDesc {
 public:
  /// Where `ListTensorDesc::GetDesc` will put the sizes.
  void SetShapeAddr(uint64_t* sizes) { sizes_ = sizes; }

  uint64_t GetDim() const { return rank_; }
  uint64_t GetIndex() const { return index_; }
  __gm__ T* GetDataPtr() const { return data_; }

  uint64_t GetShape(uint32_t axis, TILECAST_HERE) const {
    if (axis >= rank_)
      tilecast_sim::fail_with(site, "axis < GetDim()", "this is axis %u of %u", axis, rank_);
    return sizes_[axis];
  }

  /// As on the card, the result's `GetSize` counts bytes.
  GlobalTensor<T> GetDataObj() const {
    uint64_t size = sizeof(T);
    for (uint32_t axis = 0; axis < rank_; ++axis) size *= sizes_[axis];
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data_, size);
    return tensor;
  }

 private:
  friend class ListTensorDesc;

  uint32_t rank_ = 0;
  uint32_t index_ = 0;
  uint64_t* sizes_ = nullptr;
  __gm__ T* data_ = nullptr;
};

class ListTensorDesc {
 public:
  ListTensorDesc() = default;
  ListTensorDesc(__gm__ void* list, uint32_t bytes = kAny, uint32_t count = kAny, TILECAST_HERE) {
    Init(list, bytes, count, site);
  }

  /// If `bytes` and `count` are both given, the list must have them.
  void Init(__gm__ void* list, uint32_t bytes = kAny, uint32_t count = kAny, TILECAST_HERE) {
    words_.SetGlobalBuffer(static_cast<__gm__ uint64_t*>(list));
    addresses_ = words_.GetValue(0, site) / 8;
    const uint64_t first = words_.GetValue(1, site);
    rank_ = static_cast<uint32_t>(first);
    count_ = first >> 32;
    if (count_ == 0) count_ = (words_.GetValue(addresses_ - entry_words(), site) >> 32) + 1;
    if (bytes != kAny && count != kAny && (count != count_ || bytes != 8 * (addresses_ + count_))) {
      tilecast_sim::fail_with(site, "length and shapeSize match the list",
                              "it has %lu bytes and %u tensors", 8 * (addresses_ + count_), count_);
    }
  }

  uint32_t GetSize() const { return count_; }

  template <class T>
  __gm__ T* GetDataPtr(uint32_t index, TILECAST_HERE) const {
    if (index >= count_)
      tilecast_sim::fail_with(site, "index < GetSize()", "this is tensor %u of %u", index, count_);
    return reinterpret_cast<__gm__ T*>(words_.GetValue(addresses_ + index, site));
  }

  template <class T>
  void GetDesc(TensorDesc<T>& desc, uint32_t index, TILECAST_HERE) const {
    if (desc.sizes_ == nullptr)
      tilecast_sim::fail_with(site, "the TensorDesc has room for sizes", "call SetShapeAddr first");
    desc.data_ = GetDataPtr<T>(index, site);
    desc.rank_ = rank_;
    desc.index_ = index;
    for (uint32_t axis = 0; axis < rank_; ++axis)
      desc.sizes_[axis] = words_.GetValue(2 + index * entry_words() + axis, site);
  }

 private:
  static constexpr uint32_t kAny = 0xFFFFFFFF;

  /// All tensors are taken to have the rank of the first.
  uint64_t entry_words() const { return rank_ == 0 ? 2 : uint64_t{rank_} + 1; }

  GlobalTensor<uint64_t> words_;
  uint64_t addresses_ = 0;
  uint32_t rank_ = 0;
  uint32_t count_ = 0;
};

}  // namespace AscendC
