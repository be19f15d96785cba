// For host code: the temporary space and the tiling of sorting, gates and functions of rows.
#pragma once

#include "register/tilingdata_base.h"
#include "tilecast_sim/library_tiling.h"
#include "tilecast_sim/scratch_sizes.h"
#include "tilecast_sim/softmax_tiling.h"

// clang-format off
#define TILECAST_HOST_FIELD(type, name) TILING_DATA_FIELD_DEF(type, name)
#define TILECAST_COPY_FIELD(type, name) set_##name(plain.name);
#define TILECAST_HOST_STRUCT(Name, FIELDS)                                  \
  BEGIN_TILING_DATA_DEF(Name)                                               \
  FIELDS(TILECAST_HOST_FIELD)                                               \
  void tilecast_assign(const ::Name& plain) { FIELDS(TILECAST_COPY_FIELD) } \
  END_TILING_DATA_DEF
namespace optiling {
TILECAST_HOST_STRUCT(TopkTiling, TILECAST_TOP_K_FIELDS)
TILECAST_HOST_STRUCT(SoftMaxTiling, TILECAST_SOFTMAX_FIELDS)
TILECAST_HOST_STRUCT(LogSoftMaxTiling, TILECAST_SOFTMAX_FIELDS)
TILECAST_HOST_STRUCT(RmsNormTiling, TILECAST_RMS_NORM_FIELDS)
TILECAST_NORM_TILINGS(TILECAST_HOST_STRUCT)
}  // namespace optiling
#undef TILECAST_HOST_STRUCT
#undef TILECAST_COPY_FIELD
#undef TILECAST_HOST_FIELD
// clang-format on

namespace tilecast_sim {
namespace host {

inline uint32_t columns_of(const ge::Shape& shape) {
  return shape.GetDimNum() == 0 ? 0 : static_cast<uint32_t>(shape.GetDim(shape.GetDimNum() - 1));
}

inline uint32_t rows_of(const ge::Shape& shape) {
  const uint32_t columns = columns_of(shape);
  return columns == 0 ? 0 : static_cast<uint32_t>(shape.GetShapeSize() / columns);
}

inline uint32_t saturated(uint64_t bytes) {
  return static_cast<uint32_t>(std::min<uint64_t>(bytes, UINT32_MAX));
}

/// How many rows fit in `space`: at least one.
inline uint32_t rows_at_once(uint32_t rows, uint64_t space, uint64_t for_one) {
  return saturated(std::max<uint64_t>(std::min<uint64_t>(rows, space / for_one), 1));
}

template <class Tiling>
Tiling softmax_tiling(const ge::Shape& shape, uint32_t width, uint32_t space) {
  const uint32_t columns = columns_of(shape);
  return split_softmax<Tiling>(rows_of(shape), columns, width,
                               space / softmax_scratch(columns, width), true);
}

inline void gate_sizes(Gate gate, const ge::Shape& shape, uint32_t width, uint32_t& most,
                       uint32_t& least) {
  const uint64_t tensors = gate_scratch_tensors(gate, width);
  least = saturated(tensors * 256);
  most = std::max(least, saturated(tensors * shape.GetShapeSize() * width));
}

}  // namespace host
}  // namespace tilecast_sim

namespace AscendC {

#define TILECAST_SOFTMAX_SIZES(Name)                                                         \
  inline uint32_t Get##Name##MinTmpSize(const TensorShape& shape, uint32_t typeSize, bool) { \
    return tilecast_sim::host::saturated(                                                    \
        tilecast_sim::softmax_scratch(tilecast_sim::host::columns_of(shape), typeSize));     \
  }                                                                                          \
  inline uint32_t Get##Name##MaxTmpSize(const TensorShape& shape, uint32_t typeSize, bool) { \
    return tilecast_sim::host::saturated(uint64_t{tilecast_sim::host::rows_of(shape)} *      \
                                         Get##Name##MinTmpSize(shape, typeSize, false));     \
  }                                                                                          \
  inline void Name##TilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t space,  \
                               ::Name##Tiling& result) {                                     \
    result = tilecast_sim::host::softmax_tiling<::Name##Tiling>(shape, typeSize, space);     \
  }                                                                                          \
  inline void Name##TilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t space,  \
                               optiling::Name##Tiling& result) {                             \
    result.tilecast_assign(                                                                  \
        tilecast_sim::host::softmax_tiling<::Name##Tiling>(shape, typeSize, space));         \
  }
TILECAST_SOFTMAX_SIZES(SoftMax)
TILECAST_SOFTMAX_SIZES(LogSoftMax)
#undef TILECAST_SOFTMAX_SIZES

inline bool GetRmsNormMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t& maxValue,
                                    uint32_t& minValue, bool isBasicBlock = false) {
  namespace host = tilecast_sim::host;
  const uint32_t rows = host::rows_of(shape);
  const uint32_t columns = host::columns_of(shape);
  if (shape.GetDimNum() != 3 || rows == 0) return false;
  if (isBasicBlock && (rows % 8 != 0 || columns % 64 != 0)) return false;
  minValue = host::saturated(tilecast_sim::rms_norm_scratch(columns, typeSize));
  const uint64_t in_block = typeSize == 2 ? 16 : 8;
  const uint64_t floats = uint64_t{rows} * columns * (typeSize == 2 ? 2 : 1);
  maxValue = host::saturated(4 * (floats + (rows + in_block - 1) / in_block * in_block));
  return true;
}

inline bool GetRmsNormTilingInfo(const TensorShape& shape, const TensorShape& unpadded,
                                 uint32_t space, uint32_t typeSize, ::RmsNormTiling& result,
                                 bool isBasicBlock = false) {
  namespace host = tilecast_sim::host;
  uint32_t most = 0;
  uint32_t least = 0;
  if (!GetRmsNormMaxMinTmpSize(shape, typeSize, most, least, isBasicBlock) || space < least)
    return false;
  const uint32_t rows = host::rows_of(shape);
  result.bLength = static_cast<uint32_t>(shape.GetDim(0));
  result.sLength = static_cast<uint32_t>(shape.GetDim(1));
  result.hLength = host::columns_of(shape);
  result.originalHLength = host::columns_of(unpadded);
  result.reciprocalOfHLength = 1 / static_cast<float>(result.originalHLength);
  result.mainBsLength = host::rows_at_once(rows, space, least);
  result.mainBsLengthAlign = (result.mainBsLength + 7) / 8 * 8;
  result.mainBshLength = result.mainBsLength * result.hLength;
  result.loopRound = rows / result.mainBsLength;
  result.inputTailPos = result.loopRound * result.mainBshLength;
  result.tailBsLength = rows % result.mainBsLength;
  result.tailBshLength = result.tailBsLength * result.hLength;
  return true;
}

inline bool GetRmsNormTilingInfo(const TensorShape& shape, const TensorShape& unpadded,
                                 uint32_t space, uint32_t typeSize, optiling::RmsNormTiling& result,
                                 bool isBasicBlock = false) {
  ::RmsNormTiling plain;
  if (!GetRmsNormTilingInfo(shape, unpadded, space, typeSize, plain, isBasicBlock)) return false;
  result.tilecast_assign(plain);
  return true;
}

inline void GetCumSumMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isLastAxis,
                                   bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue) {
  namespace host = tilecast_sim::host;
  const uint64_t rows = host::rows_of(shape);
  minValue = host::saturated(
      tilecast_sim::running_sum_scratch(rows, host::columns_of(shape), typeSize, isLastAxis));
  maxValue = host::saturated(minValue * (isLastAxis ? (rows + 15) / 16 : 1));
}

inline void GetGeGLUMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize,
                                  bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue) {
  tilecast_sim::host::gate_sizes(tilecast_sim::Gate::gelu, shape, typeSize, maxValue, minValue);
}

inline void GetReGluMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize,
                                  bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue) {
  tilecast_sim::host::gate_sizes(tilecast_sim::Gate::relu, shape, typeSize, maxValue, minValue);
  if (typeSize == sizeof(float)) maxValue = minValue = 256;  // Which the routine does not touch.
}

inline void GetSwiGLUMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t& maxValue,
                                   uint32_t& minValue, bool /*isReuseSource*/) {
  tilecast_sim::host::gate_sizes(tilecast_sim::Gate::swish, shape, typeSize, maxValue, minValue);
}

#define TILECAST_GATE_FACTOR(Name, gate)                                                    \
  inline void Get##Name##TmpBufferFactorSize(uint32_t typeSize, uint32_t& maxLiveNodeCount, \
                                             uint32_t& extraBuf) {                          \
    maxLiveNodeCount = static_cast<uint32_t>(                                               \
        tilecast_sim::gate_scratch_tensors(tilecast_sim::Gate::gate, typeSize));            \
    extraBuf = 0;                                                                           \
  }
TILECAST_GATE_FACTOR(GeGLU, gelu)
TILECAST_GATE_FACTOR(SwiGLU, swish)
#undef TILECAST_GATE_FACTOR

inline uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/,
                               uint32_t count, uint32_t /*typeSize*/) {
  return 8 * count;
}

inline uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/,
                                 uint32_t /*count*/, uint32_t /*typeSize*/) {
  return 0;
}

}  // namespace AscendC
