// For host code: the temporary space and the tiling of what Ascend 950 adds to the library.
#pragma once

#include "tilecast_sim/a5/shared_tiling.h"
#include "tilecast_sim/host/quantise_sizes.h"

// clang-format off
namespace optiling {
BEGIN_TILING_DATA_DEF(PadTiling)
TILING_DATA_FIELD_DEF(uint32_t, srcHeight)
TILING_DATA_FIELD_DEF(uint32_t, srcWidth)
TILING_DATA_FIELD_DEF(uint32_t, srcOriWidth)
END_TILING_DATA_DEF
BEGIN_TILING_DATA_DEF(UnPadTiling)
TILING_DATA_FIELD_DEF(uint32_t, srcHeight)
TILING_DATA_FIELD_DEF(uint32_t, srcWidth)
END_TILING_DATA_DEF
}  // namespace optiling

namespace AscendC {

// The arguments after the name are the parameters before the results.
#define TILECAST_NO_SPACE(Name, ...)                                                        \
  inline void Get##Name##MaxMinTmpSize(__VA_ARGS__, uint32_t& maxValue, uint32_t& minValue) { \
    maxValue = minValue = 0;                                                                \
  }
#define TILECAST_IN_REGISTERS(Name) \
  TILECAST_NO_SPACE(Name, const platform_ascendc::PlatformAscendC&, const TensorShape&, uint32_t, bool)
TILECAST_IN_REGISTERS(BitwiseAnd) TILECAST_IN_REGISTERS(BitwiseNot) TILECAST_IN_REGISTERS(BitwiseOr)
TILECAST_IN_REGISTERS(BitwiseXor) TILECAST_IN_REGISTERS(Fma) TILECAST_IN_REGISTERS(IsInf)
TILECAST_IN_REGISTERS(IsNan) TILECAST_IN_REGISTERS(LogicalAnd) TILECAST_IN_REGISTERS(LogicalAnds)
TILECAST_IN_REGISTERS(LogicalNot) TILECAST_IN_REGISTERS(LogicalOr) TILECAST_IN_REGISTERS(LogicalOrs)
TILECAST_IN_REGISTERS(LogicalXor) TILECAST_IN_REGISTERS(Rint) TILECAST_IN_REGISTERS(Where)
TILECAST_NO_SPACE(Hypot, const TensorShape&, uint32_t, bool)
TILECAST_NO_SPACE(UnPad, const platform_ascendc::PlatformAscendC&, const TensorShape&, uint32_t)
TILECAST_NO_SPACE(AntiQuantize, const TensorShape&, const TensorShape&, bool, ge::DataType, ge::DataType)
#undef TILECAST_IN_REGISTERS
#undef TILECAST_NO_SPACE
    // clang-format on

    inline void GetAxpyMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize,
                                     bool /*isReuseSource*/, uint32_t& maxValue,
                                     uint32_t& minValue) {
  const uint64_t tensors = typeSize == sizeof(float) ? 0 : 4;
  minValue = tilecast_sim::host::saturated(tensors * 256);
  maxValue =
      std::max(minValue, tilecast_sim::host::saturated(tensors * shape.GetShapeSize() * typeSize));
}

inline void GetDigammaMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isReuseSource,
                                    uint32_t& maxValue, uint32_t& minValue) {
  GetAxpyMaxMinTmpSize(shape, typeSize, isReuseSource, maxValue, minValue);
  minValue = maxValue;
}

inline void GetSinCosMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/,
                                   const TensorShape& shape, uint32_t /*typeSize*/,
                                   bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue) {
  maxValue = minValue = tilecast_sim::host::saturated((shape.GetShapeSize() + 31) / 32 * 256 + 32);
}

inline void GetQuantizeMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize,
                                     uint32_t& maxValue, uint32_t& minValue) {
  GetAscendQuantMaxMinTmpSize(shape, typeSize, maxValue, minValue);
}

inline void GetDequantizeMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize,
                                       uint32_t& maxValue, uint32_t& minValue) {
  GetAscendDequantMaxMinTmpSize(shape, typeSize, maxValue, minValue);
}

inline void GetSortMaxMinTmpSize(const TensorShape& shape, ge::DataType valueType,
                                 ge::DataType indexType, bool isReuseSource,
                                 const SortConfig& config, uint32_t& maxValue, uint32_t& minValue) {
  const uint64_t count = (shape.GetShapeSize() + 31) / 32 * 32;
  const uint64_t value = ge::GetSizeByDataType(valueType);
  const bool makes_index = config.hasDstIndex && !config.hasSrcIndex;
  uint64_t each = makes_index ? 5 : 7;
  if (value != 1) {
    const uint64_t kept = value + (config.hasSrcIndex ? ge::GetSizeByDataType(indexType) : 0);
    each = 7 + (makes_index ? 4 : 0) + (isReuseSource ? 0 : kept);
  }
  maxValue = minValue = tilecast_sim::host::saturated(
      config.type == SortType::MERGE_SORT ? 8 * count : each * count + 512);
}

inline void GetPadMaxMinTmpSize(const TensorShape& shape, uint32_t /*typeSize*/, uint32_t& maxValue,
                                uint32_t& minValue) {
  minValue = 1024;
  maxValue = tilecast_sim::host::saturated((shape.GetShapeSize() + 15) / 16 * minValue);
}

inline void PadTilingFunc(const TensorShape& shape, const TensorShape& unpadded, uint32_t /*space*/,
                          uint32_t /*typeSize*/, tiling::PadTiling& result) {
  result.srcHeight = tilecast_sim::host::rows_of(shape);
  result.srcWidth = tilecast_sim::host::columns_of(shape);
  result.srcOriWidth = tilecast_sim::host::columns_of(unpadded);
}

inline void PadTilingFunc(const TensorShape& shape, const TensorShape& unpadded, uint32_t /*space*/,
                          uint32_t /*typeSize*/, optiling::PadTiling& result) {
  result.set_srcHeight(tilecast_sim::host::rows_of(shape));
  result.set_srcWidth(tilecast_sim::host::columns_of(shape));
  result.set_srcOriWidth(tilecast_sim::host::columns_of(unpadded));
}

inline void UnPadTilingFunc(const TensorShape& shape, uint32_t /*space*/, uint32_t /*typeSize*/,
                            tiling::UnPadTiling& result) {
  result.srcHeight = tilecast_sim::host::rows_of(shape);
  result.srcWidth = tilecast_sim::host::columns_of(shape);
}

inline void UnPadTilingFunc(const TensorShape& shape, uint32_t /*space*/, uint32_t /*typeSize*/,
                            optiling::UnPadTiling& result) {
  result.set_srcHeight(tilecast_sim::host::rows_of(shape));
  result.set_srcWidth(tilecast_sim::host::columns_of(shape));
}

}  // namespace AscendC
