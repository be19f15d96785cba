// What is inside an executor. The members in lower case are the simulator's, and the others are
// those that a hand-written op_api/ layer calls.
#pragma once

#include <functional>

#include "tilecast_sim/host/aclnn_objects.h"

namespace tilecast_sim {
namespace opdev {
class LauncherList;
}

namespace nnopbase {

struct Run;

template <class T>
constexpr ge::DataType dtype_of() {
  if constexpr (std::is_same_v<T, bool>) return ge::DT_BOOL;
  if constexpr (std::is_same_v<T, float>) return ge::DT_FLOAT;
  if constexpr (std::is_same_v<T, double>) return ge::DT_DOUBLE;
  if constexpr (std::is_same_v<T, Ops::Base::fp16_t>) return ge::DT_FLOAT16;
  if constexpr (std::is_same_v<T, Ops::Base::bfloat16>) return ge::DT_BF16;
  if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    constexpr bool kSigned = std::is_signed_v<T>;
    if constexpr (sizeof(T) == 1) return kSigned ? ge::DT_INT8 : ge::DT_UINT8;
    if constexpr (sizeof(T) == 2) return kSigned ? ge::DT_INT16 : ge::DT_UINT16;
    if constexpr (sizeof(T) == 4) return kSigned ? ge::DT_INT32 : ge::DT_UINT32;
    if constexpr (sizeof(T) == 8) return kSigned ? ge::DT_INT64 : ge::DT_UINT64;
  }
  return ge::DT_UNDEFINED;
}

}  // namespace nnopbase
}  // namespace tilecast_sim

struct aclOpExecutor {
  static constexpr const char* kName = "aclOpExecutor";

  std::vector<aclTensor> inputs = {};
  std::vector<aclTensor> outputs = {};
  uint64_t workspace_bytes = 0;
  /// Puts the work on the stream, or throws a Failure. Empty if there is nothing to do.
  std::function<void(const tilecast_sim::nnopbase::Run&)> run = {};
  /// Whether aclSetTensorAddr and its kin go by their index, as for a generated operator. For a
  /// built-in one they go by the tensor.
  bool rebinds_by_index = false;
  bool is_repeatable = false;
  /// Null unless a layer made this executor.
  std::shared_ptr<tilecast_sim::opdev::LauncherList> launchers = {};

  /// A tensor of `count` values that the host knows, converted from one dtype to the other.
  aclTensor* host_tensor(const void* values, uint64_t count, ge::DataType from, ge::DataType to);

  // What these make lives as long as the executor. They give null if they fail.
  aclTensor* AllocTensor(const gert::Shape& shape, ge::DataType dtype,
                         ge::Format format = ge::FORMAT_ND);
  aclTensor* AllocTensor(const gert::Shape& storage_shape, const gert::Shape& shape,
                         ge::DataType dtype, ge::Format format, ge::Format original_format);
  /// Its shape is left to INFER_SHAPE.
  aclTensor* AllocTensor(ge::DataType dtype, ge::Format format, ge::Format /*original_format*/) {
    return AllocTensor(gert::Shape(), dtype, format);
  }
  aclTensor* AllocHostTensor(const gert::Shape& shape, ge::DataType dtype,
                             ge::Format format = ge::FORMAT_ND);
  template <class T>
  aclTensor* AllocHostTensor(const T* values, uint64_t count, ge::DataType dtype) {
    return host_tensor(values, count, tilecast_sim::nnopbase::dtype_of<T>(), dtype);
  }

  aclTensor* CreateView(const aclTensor* tensor, const gert::Shape& shape, int64_t offset);
  aclTensor* CreateView(const aclTensor* tensor, const gert::Shape& shape,
                        const gert::Shape& storage_shape, const std::vector<int64_t>& strides,
                        int64_t offset);

  aclIntArray* AllocIntArray(const int64_t* values, uint64_t count);
  aclFloatArray* AllocFloatArray(const float* values, uint64_t count);
  aclBoolArray* AllocBoolArray(const bool* values, uint64_t count);
  aclTensorList* AllocTensorList(const aclTensor* const* tensors, uint64_t count);
  aclScalarList* AllocScalarList(const aclScalar* const* scalars, uint64_t count);
  aclScalar* AllocScalar(const void* value, ge::DataType dtype);
  template <class T>
  aclScalar* AllocScalar(T value) {
    return AllocScalar(&value, tilecast_sim::nnopbase::dtype_of<T>());
  }

  const aclTensor* ConvertToTensor(const aclScalar* scalar, ge::DataType dtype);
  template <class T>
  const aclTensor* ConvertToTensor(const T* values, uint64_t count, ge::DataType dtype) {
    return AllocHostTensor(values, count, dtype);
  }
  template <class T, class Stored>
  const aclTensor* ConvertToTensor(const tilecast_sim::nnopbase::Array<T, Stored>* array,
                                   ge::DataType dtype) {
    return array != nullptr ? AllocHostTensor(array->GetData(), array->Size(), dtype) : nullptr;
  }

  uint64_t GetWorkspaceSize() const { return workspace_bytes; }
  /// No executor is cached here.
  void AbandonCache(bool /*disable_repeat*/ = false) {}
};
