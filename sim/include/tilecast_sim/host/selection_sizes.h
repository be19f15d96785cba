// For host code: the temporary space and the tiling of Select, DropOut and TopK.
#pragma once

#include "tilecast_sim/host/library_sizes.h"

namespace tilecast_sim {
namespace host {

/// For a routine that works on at most `at_once` elements at a time.
inline uint32_t select_size(const ge::Shape& src0, const ge::Shape& src1, const ge::Shape& mask,
                            uint32_t mask_width, bool reuses_mask, uint64_t at_once) {
  const ge::Shape& src = src0.GetDimNum() == 0 || src0.GetShapeSize() == 1 ? src1 : src0;
  const auto count = static_cast<uint64_t>(src.GetShapeSize());
  const bool copies = columns_of(mask) != columns_of(src) && columns_of(mask) > 1 && !reuses_mask;
  return saturated(std::max<uint64_t>(1024, (std::min(count, at_once) + 31) / 32 * 64 + 512) +
                   (copies ? (count * mask_width + 31) / 32 * 32 : 0));
}

}  // namespace host
}  // namespace tilecast_sim

namespace AscendC {

#define TILECAST_SELECT_SIZE(Name, at_once)                                                       \
  inline uint32_t Name(const TensorShape& src0, const TensorShape& src1, uint32_t,                \
                       const TensorShape& mask, uint32_t maskTypeSize, bool isReuseMask) {        \
    return tilecast_sim::host::select_size(src0, src1, mask, maskTypeSize, isReuseMask, at_once); \
  }
#define TILECAST_SELECT_SIZES(Name)                                                          \
  TILECAST_SELECT_SIZE(Get##Name##MinTmpSize, 4096)                                          \
  TILECAST_SELECT_SIZE(Get##Name##MaxTmpSize, UINT32_MAX)                                    \
  inline void Get##Name##MaxMinTmpSize(const TensorShape& src0, const TensorShape& src1,     \
                                       uint32_t typeSize, const TensorShape& mask,           \
                                       uint32_t maskTypeSize, bool isReuseMask,              \
                                       uint32_t& maxValue, uint32_t& minValue) {             \
    maxValue = Get##Name##MaxTmpSize(src0, src1, typeSize, mask, maskTypeSize, isReuseMask); \
    minValue = Get##Name##MinTmpSize(src0, src1, typeSize, mask, maskTypeSize, isReuseMask); \
  }
TILECAST_SELECT_SIZES(Select)
TILECAST_SELECT_SIZES(SelectWithBytesMask)
#undef TILECAST_SELECT_SIZES
#undef TILECAST_SELECT_SIZE

inline uint32_t GetDropOutMinTmpSize(const TensorShape& /*shape*/, uint32_t /*typeSize*/,
                                     bool /*isReuseSource*/) {
  return 512;
}

inline uint32_t GetDropOutMaxTmpSize(const TensorShape& shape, uint32_t /*typeSize*/,
                                     bool /*isReuseSource*/) {
  return std::max(512U, tilecast_sim::host::saturated(8 * shape.GetShapeSize()));
}

inline void GetDropOutMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isReuseSource,
                                    uint32_t& maxValue, uint32_t& minValue) {
  maxValue = GetDropOutMaxTmpSize(shape, typeSize, isReuseSource);
  minValue = GetDropOutMinTmpSize(shape, typeSize, isReuseSource);
}

inline bool GetTopKMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/,
                                 int32_t inner, int32_t outter, bool /*isReuseSource*/,
                                 bool isInitIndex, TopKMode mode, bool isLargest,
                                 uint32_t /*typeSize*/, uint32_t& maxValue, uint32_t& minValue) {
  maxValue = minValue = tilecast_sim::host::saturated(tilecast_sim::top_k_scratch(
      outter, inner, mode == TopKMode::TOPK_NSMALL, isInitIndex, isLargest ? 0 : 4));
  return true;
}

/// Fills in the sizes. The other fields steer the vendor's own instructions, and stay 0.
inline bool TopKTilingFunc(const platform_ascendc::PlatformAscendC& /*platform*/, int32_t inner,
                           int32_t outter, int32_t k, uint32_t typeSize, bool isInitIndex,
                           TopKMode mode, bool isLargest, ::TopkTiling& result) {
  if (typeSize == 0) return false;
  const bool is_small = mode == TopKMode::TOPK_NSMALL;
  result.tmpLocalSize = static_cast<int32_t>(
      tilecast_sim::top_k_scratch(outter, inner, is_small, isInitIndex, isLargest ? 0 : typeSize) /
      typeSize);
  result.allDataSize = inner * outter;
  result.innerDataSize = (is_small ? inner * outter : inner) * static_cast<int32_t>(8 / typeSize);
  result.kAlignFourBytes = (k + 7) / 8 * 8;
  result.kAlignTwoBytes = is_small ? 0 : (k + 15) / 16 * 16;
  return true;
}

inline bool TopKTilingFunc(const platform_ascendc::PlatformAscendC& platform, int32_t inner,
                           int32_t outter, int32_t k, uint32_t typeSize, bool isInitIndex,
                           TopKMode mode, bool isLargest, optiling::TopkTiling& result) {
  ::TopkTiling plain;
  if (!TopKTilingFunc(platform, inner, outter, k, typeSize, isInitIndex, mode, isLargest, plain))
    return false;
  result.tilecast_assign(plain);
  return true;
}

}  // namespace AscendC
