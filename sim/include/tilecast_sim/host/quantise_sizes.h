// For host code: the temporary space of quantisation.
#pragma once

#include "tilecast_sim/host/library_sizes.h"

namespace AscendC {

inline void GetAscendQuantMaxMinTmpSize(const TensorShape& shape, uint32_t /*typeSize*/,
                                        uint32_t& maxValue, uint32_t& minValue) {
  minValue = 512;
  maxValue =
      std::max(minValue, tilecast_sim::host::saturated((shape.GetShapeSize() + 15) / 16 * 32));
}

inline void GetAscendQuantTmpBufferFactorSize(uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
  maxLiveNodeCount = 2;
  extraBuf = 0;
}

inline void GetAscendDequantMaxMinTmpSize(const TensorShape& shape, uint32_t /*typeSize*/,
                                          uint32_t& maxValue, uint32_t& minValue) {
  namespace host = tilecast_sim::host;
  const uint64_t columns = host::columns_of(shape);
  minValue = host::saturated(4 * (72 + 2 * columns));
  maxValue = host::saturated(4 * (72 + (host::rows_of(shape) + 1ULL) * columns));
}

inline void GetAscendDequantTmpBufferFactorSize(const TensorShape& shape,
                                                uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
  const bool is_matrix = shape.GetDimNum() == 2;
  maxLiveNodeCount = is_matrix ? 1 : 2;
  extraBuf = 72 + (is_matrix ? tilecast_sim::host::columns_of(shape) : 0);
}

inline uint32_t GetAscendAntiQuantMaxTmpSize(const TensorShape& shape, const TensorShape& scale,
                                             bool isTranspose, ge::DataType /*from*/,
                                             ge::DataType to) {
  if (to == ge::DT_FLOAT16) return 0;
  const int64_t scales = scale.GetShapeSize();
  return tilecast_sim::host::saturated(scales <= 1   ? 4 * shape.GetShapeSize()
                                       : isTranspose ? 320 * scales
                                                     : 8 * scales + 256 * shape.GetDim(0));
}

inline uint32_t GetAscendAntiQuantMinTmpSize(const TensorShape& shape, const TensorShape& scale,
                                             bool isTranspose, ge::DataType from, ge::DataType to) {
  if (to != ge::DT_FLOAT16 && scale.GetShapeSize() <= 1) return 1024;
  return GetAscendAntiQuantMaxTmpSize(shape, scale, isTranspose, from, to);
}

inline void GetAscendAntiQuantMaxMinTmpSize(const TensorShape& shape, const TensorShape& scale,
                                            bool isTranspose, ge::DataType from, ge::DataType to,
                                            uint32_t& maxValue, uint32_t& minValue) {
  maxValue = GetAscendAntiQuantMaxTmpSize(shape, scale, isTranspose, from, to);
  minValue = GetAscendAntiQuantMinTmpSize(shape, scale, isTranspose, from, to);
}

inline void GetAscendAntiQuantTmpBufferFactorSize(const TensorShape& shape,
                                                  const TensorShape& scale, bool isTranspose,
                                                  ge::DataType from, ge::DataType to,
                                                  uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
  const bool by_channel = scale.GetShapeSize() > 1;
  maxLiveNodeCount = to == ge::DT_FLOAT16 || by_channel ? 0 : 1;
  extraBuf = by_channel ? GetAscendAntiQuantMaxTmpSize(shape, scale, isTranspose, from, to) : 0;
}

}  // namespace AscendC
