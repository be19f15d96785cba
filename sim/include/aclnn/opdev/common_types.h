// The names by which a hand-written op_api/ layer knows tensors, shapes and types.
#pragma once

#include "aclnn/aclnn_base.h"
#include "securec.h"
#include "tilecast_sim/host/aclnn_objects.h"
#include "tilecast_sim/host/standard_headers.h"

namespace tilecast_sim::opdev {

/// Unlike std::vector<bool>, this has `data`.
struct Bools : std::vector<uint8_t> {
  using vector::vector;
  Bools(std::initializer_list<bool> values) : vector(values.begin(), values.end()) {}
  bool* data() { return reinterpret_cast<bool*>(vector::data()); }
  const bool* data() const { return reinterpret_cast<const bool*>(vector::data()); }
};

}  // namespace tilecast_sim::opdev

namespace op {

constexpr uint64_t MAX_DIM_NUM = 25;

template <class T, size_t kInPlace = 8>
using FVector =
    std::conditional_t<std::is_same_v<T, bool>, tilecast_sim::opdev::Bools, std::vector<T>>;
using Strides = FVector<int64_t>;
using ShapeVector = FVector<int64_t>;
using Shape = gert::Shape;
using StorageShape = gert::StorageShape;
using TensorPlacement = gert::TensorPlacement;
using DataType = ge::DataType;
using Format = ge::Format;
using Ops::Base::bfloat16;
using Ops::Base::fp16_t;

enum CoreType { AI_CORE, AI_CPU, DVPP, NO_CALC };
enum class OpExecMode : uint32_t { OP_EXEC_MODE_DEFAULT, OP_EXEC_MODE_HF32 };
enum class OpImplMode : uint32_t {
  IMPL_MODE_DEFAULT = 1,
  IMPL_MODE_HIGH_PERFORMANCE = 2,
  IMPL_MODE_HIGH_PRECISION = 4,
  IMPL_MODE_SUPER_PERFORMANCE = 8,
  IMPL_MODE_SUPPORT_OUT_OF_BOUND_INDEX = 16
};

}  // namespace op
