#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"
#include "platform/platform_infos_def.h"

namespace gert {

class TilingData {
 public:
  TilingData(void* data, size_t capacity) : data_(data), capacity_(capacity) {}

  void* GetData() { return data_; }
  const void* GetData() const { return data_; }
  size_t GetCapacity() const { return capacity_; }
  size_t GetDataSize() const { return size_; }
  void SetDataSize(size_t size) {
    if (size > capacity_) {
      tilecast_sim::host::mistake("the tiling data takes %zu bytes, but its capacity is %zu", size,
                                  capacity_);
    }
    size_ = size;
  }

  /// Null if there is no room.
  void* Expand(size_t bytes) {
    if (bytes > capacity_ - size_) {
      return tilecast_sim::host::absent("the tiling data had no room for %zu more bytes", bytes);
    }
    size_ += bytes;
    return static_cast<char*>(data_) + size_ - bytes;
  }
  template <typename T>
  ge::graphStatus Append(const T* values, size_t count) {
    void* place = Expand(count <= SIZE_MAX / sizeof(T) ? count * sizeof(T) : SIZE_MAX);
    if (place == nullptr) return ge::GRAPH_FAILED;
    if (count != 0) memcpy(place, values, count * sizeof(T));
    return ge::GRAPH_SUCCESS;
  }
  template <typename T>
  ge::graphStatus Append(const T& value) {
    return Append(&value, 1);
  }

 private:
  void* data_;
  size_t capacity_;
  size_t size_ = 0;
};

class TilingParseContext : public ExtendedKernelContext {
 public:
  TilingParseContext(tilecast_sim::host::Node& node, void* compile_info)
      : ExtendedKernelContext(node), compile_info_(compile_info) {}

  const char* GetCompiledJson() const { return "{}"; }
  fe::PlatFormInfos* GetPlatformInfo() const { return &platform_; }
  template <typename T>
  T* GetCompiledInfo() const {
    return static_cast<T*>(compile_info_);
  }

 private:
  void* compile_info_;
  mutable fe::PlatFormInfos platform_;
};

class TilingContext : public ExtendedKernelContext {
 public:
  TilingContext(tilecast_sim::host::Node& node, const void* compile_info, TilingData data)
      : ExtendedKernelContext(node), compile_info_(compile_info), data_(data) {}

  const StorageShape* GetInputShape(size_t i) const { return shape(input(i)); }
  const StorageShape* GetOptionalInputShape(size_t i) const { return shape(input(i, 0)); }
  const StorageShape* GetRequiredInputShape(size_t i) const { return shape(input(i, 0)); }
  const StorageShape* GetDynamicInputShape(size_t i, size_t k) const { return shape(input(i, k)); }
  const StorageShape* GetOutputShape(size_t i) const { return shape(output(i)); }

  fe::PlatFormInfos* GetPlatformInfo() const { return &platform_; }
  int32_t GetDeterministic() const { return 0; }
  int32_t GetDeterministicLevel() const { return 0; }
  const void* GetCompileInfo() const {
    if (compile_info_ != nullptr) return compile_info_;
    return tilecast_sim::host::absent("GetCompileInfo gave null: no TilingParse is registered");
  }
  template <typename T>
  const T* GetCompileInfo() const {
    return static_cast<const T*>(GetCompileInfo());
  }

  uint32_t GetBlockDim() const { return blocks_; }
  uint32_t GetSimdNumBlocks() const { return blocks_; }
  uint64_t GetTilingKey() const { return key_; }
  uint32_t GetScheduleMode() const { return schedule_mode_; }
  bool NeedAtomic() const { return atomic_; }
  ge::graphStatus SetBlockDim(uint32_t blocks) { return set(blocks_, blocks); }
  ge::graphStatus SetSimdNumBlocks(uint32_t blocks) { return set(blocks_, blocks); }
  ge::graphStatus SetTilingKey(uint64_t key) { return set(key_, key); }
  ge::graphStatus SetScheduleMode(uint32_t mode) { return set(schedule_mode_, mode); }
  ge::graphStatus SetNeedAtomic(bool atomic) { return set(atomic_, atomic); }
  /// Only a graph reads this number, to choose among an operator's subgraphs.
  ge::graphStatus SetTilingCond(int32_t condition) { return set(condition_, condition); }
  int32_t GetTilingCond() const { return condition_; }
  /// This sets memory aside for SIMT code, which is not simulated.
  ge::graphStatus SetLocalMemorySize(uint32_t bytes) { return set(local_memory_, bytes); }
  uint32_t GetLocalMemorySize() const { return local_memory_; }

  TilingData* GetRawTilingData() { return &data_; }
  template <typename T>
  T* GetTilingData() {
    data_.SetDataSize(sizeof(T));
    return static_cast<T*>(data_.GetData());
  }

  size_t GetWorkspaceNum() const { return workspace_count_; }
  size_t* GetWorkspaceSizes(size_t count) {
    if (count > kMostWorkspaces) {
      tilecast_sim::host::mistake("GetWorkspaceSizes(%zu): there are at most 16 workspaces", count);
    }
    workspace_count_ = count;
    return workspaces_;
  }

 private:
  enum : size_t { kMostWorkspaces = 16 };

  static const StorageShape* shape(const Tensor* tensor) {
    return tensor != nullptr ? &tensor->GetShape() : nullptr;
  }
  template <typename T>
  static ge::graphStatus set(T& field, T value) {
    field = value;
    return ge::GRAPH_SUCCESS;
  }

  const void* compile_info_;
  TilingData data_;
  mutable fe::PlatFormInfos platform_;
  uint32_t blocks_ = 0;
  uint32_t schedule_mode_ = 0;
  uint32_t local_memory_ = 0;
  int32_t condition_ = 0;
  uint64_t key_ = 0;
  bool atomic_ = false;
  size_t workspace_count_ = 0;
  size_t workspaces_[kMostWorkspaces] = {};
};

}  // namespace gert
