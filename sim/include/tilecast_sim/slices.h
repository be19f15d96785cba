// Copies of a regular part of a tensor.
#pragma once

#include "tilecast_sim/data_copy.h"

namespace AscendC {

/// One dimension. The innermost comes first, and is cut into pieces of `burstLen` blocks.
struct SliceInfo {
  SliceInfo() = default;
  SliceInfo(uint32_t first, uint32_t last, uint32_t gap, uint32_t blocks, uint32_t size = 0)
      : startIndex(first), endIndex(last), stride(gap), burstLen(blocks), shapeValue(size) {}

  uint32_t startIndex = 0;
  uint32_t endIndex = 31;
  uint32_t stride = 0;
  uint32_t burstLen = 32;
  uint32_t shapeValue = 0;
};

}  // namespace AscendC

namespace tilecast_sim {

struct Sliced {
  const AscendC::SliceInfo* slices;
  AscendC::ShapeInfo shape;  ///< For slices without a `shapeValue`.
};

struct SliceCopy {
  Sliced dst;
  Sliced src;
  uint32_t rank;
  uint32_t element;
};

void copy_slices(const Local& dst, const Global& src, const SliceCopy& what, Site site);
void copy_slices(const Global& dst, const Local& src, const SliceCopy& what, Site site);

}  // namespace tilecast_sim

namespace AscendC {

#define TILECAST_COPY_SLICES(To, From)                                            \
  template <class T>                                                              \
  void DataCopy(const To<T>& dst, const From<T>& src, const SliceInfo* dstSlices, \
                const SliceInfo* srcSlices, uint32_t rank = 1, TILECAST_HERE) {   \
    tilecast_sim::copy_slices(dst.tilecast_place(), src.tilecast_place(),         \
                              {{dstSlices, dst.GetShapeInfo()},                   \
                               {srcSlices, src.GetShapeInfo()},                   \
                               rank,                                              \
                               tilecast_sim::copied_size<T>()},                   \
                              site);                                              \
  }
TILECAST_COPY_SLICES(LocalTensor, GlobalTensor)
TILECAST_COPY_SLICES(GlobalTensor, LocalTensor)
#undef TILECAST_COPY_SLICES

}  // namespace AscendC
