// For host code: the temporary space and the tiling of flash softmax and of softmax's gradient.
#pragma once

#include "tilecast_sim/host/library_sizes.h"
#include "tilecast_sim/host/tiling_result.h"

namespace AscendC {

// The flag is `isUpdate` for SoftmaxFlash, and `isFront` for the gradient.
#define TILECAST_SOFTMAX_SIZES(Name, scratch_of_row)                                            \
  inline uint32_t Get##Name##MinTmpSize(const TensorShape& shape, uint32_t typeSize, bool flag, \
                                        bool /*isReuseSource*/) {                               \
    return tilecast_sim::host::saturated(                                                       \
        scratch_of_row(tilecast_sim::host::columns_of(shape), typeSize, flag));                 \
  }                                                                                             \
  inline uint32_t Get##Name##MaxTmpSize(const TensorShape& shape, uint32_t typeSize, bool flag, \
                                        bool /*isReuseSource*/) {                               \
    return tilecast_sim::host::saturated(uint64_t{tilecast_sim::host::rows_of(shape)} *         \
                                         Get##Name##MinTmpSize(shape, typeSize, flag, false));  \
  }                                                                                             \
  inline void Name##TilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t space,     \
                               tilecast_sim::host::TilingResult<::SoftMaxTiling> result,        \
                               bool flag = false) {                                             \
    result.set(tilecast_sim::split_softmax<::SoftMaxTiling>(                                    \
        tilecast_sim::host::rows_of(shape), tilecast_sim::host::columns_of(shape), typeSize,    \
        space / Get##Name##MinTmpSize(shape, typeSize, flag, false), true));                    \
  }
TILECAST_SOFTMAX_SIZES(SoftMaxFlash, tilecast_sim::flash_scratch)
TILECAST_SOFTMAX_SIZES(SoftMaxGrad, tilecast_sim::softmax_gradient_scratch)
#undef TILECAST_SOFTMAX_SIZES

inline uint32_t GetSoftMaxFlashV2MinTmpSize(const TensorShape& shape, uint32_t typeSize,
                                            uint32_t statisticSize, bool /*isUpdate*/,
                                            bool isBasicBlock = false,
                                            bool isFlashOutputBrc = false) {
  namespace host = tilecast_sim::host;
  const uint32_t columns = host::columns_of(shape);
  const bool is_basic = isBasicBlock && columns % 64 == 0;
  uint32_t rows = is_basic ? 8 : 1;
  if (isFlashOutputBrc) rows = std::min<uint32_t>(typeSize == 2 ? 16 : 8, host::rows_of(shape));
  return host::saturated(
      rows * tilecast_sim::flash_v2_scratch(columns, typeSize, statisticSize, is_basic));
}

inline uint32_t GetSoftMaxFlashV2MaxTmpSize(const TensorShape& shape, uint32_t typeSize,
                                            uint32_t statisticSize, bool /*isUpdate*/,
                                            bool isBasicBlock = false,
                                            bool /*isFlashOutputBrc*/ = false) {
  namespace host = tilecast_sim::host;
  const uint32_t columns = host::columns_of(shape);
  uint32_t rows = host::rows_of(shape);
  const bool is_basic = isBasicBlock && tilecast_sim::is_softmax_basic_block(rows, columns);
  while (is_basic && uint64_t{rows} * columns >= 256 * 64) rows /= 2;
  return host::saturated(
      rows * tilecast_sim::flash_v2_scratch(columns, typeSize, statisticSize, is_basic));
}

inline void SoftMaxFlashV2TilingFunc(const TensorShape& shape, uint32_t typeSize,
                                     uint32_t statisticSize, uint32_t space,
                                     tilecast_sim::host::TilingResult<::SoftMaxTiling> result,
                                     bool /*isUpdate*/, bool isBasicBlock = false,
                                     bool isFlashOutputBrc = false) {
  namespace host = tilecast_sim::host;
  result.set(tilecast_sim::split_flash_v2(host::rows_of(shape), host::columns_of(shape), typeSize,
                                          statisticSize, space, isBasicBlock, isFlashOutputBrc));
}

inline bool IsBasicBlockInSoftMax(const ::SoftMaxTiling& split, uint32_t typeSize = 2) {
  return split.tailM == 0 && split.srcK % 64 == 0 && split.srcK < 2048 &&
         split.srcK * typeSize >= 256;
}

inline bool IsBasicBlockInSoftMax(optiling::SoftMaxTiling& split, uint32_t typeSize = 2) {
  ::SoftMaxTiling plain;
  plain.srcK = split.get_srcK();
  plain.tailM = split.get_tailM();
  return IsBasicBlockInSoftMax(plain, typeSize);
}

}  // namespace AscendC
