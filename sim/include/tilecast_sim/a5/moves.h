// The calls of Ascend 950 that move elements to other places of UB.
#pragma once

#include "tilecast_sim/rearrange.h"

namespace AscendC {

struct BroadcastTiling {
  uint32_t oriRank;
  uint32_t oriSrcShape[9];
  uint32_t oriDstShape[9];
};

}  // namespace AscendC

namespace tilecast_sim {

// `element` is the size of one, in bytes.
void plan_broadcast(uint32_t rank, int fixed_rank, const uint32_t* to, const uint32_t* from,
                    AscendC::BroadcastTiling& tiling, Site site);
void broadcast(const Local& dst, const Local& src, uint32_t element,
               const AscendC::BroadcastTiling& tiling, Site site);
/// Each of the four tensors has `count` elements.
void interleave(bool undoes, const Local& dst0, const Local& dst1, const Local& src0,
                const Local& src1, uint32_t element, int64_t count, Site site);
void copy_counted(const Local& dst, const Local& src, uint32_t element, int64_t count, Site site);
void scatter(const Local& dst, const Local& src, const Local& offsets, uint32_t base,
             uint32_t element, int64_t count, Site site);
/// `count` is that of the source.
void deinterleave_one(const Local& dst0, const Local& dst1, const Local& src, uint32_t element,
                      int64_t count, Site site);

}  // namespace tilecast_sim

namespace AscendC {

template <class T, int constRank = -1, uint32_t* = nullptr, uint32_t* = nullptr>
void GetBroadcastTilingInfo(uint32_t rank, const uint32_t* dstShape, const uint32_t* srcShape,
                            bool /*srcInnerPad*/, BroadcastTiling& tiling, TILECAST_HERE) {
  static_assert(constRank == -1 || (constRank >= 1 && constRank <= 9),
                "constRank is -1, or 1 to 9");
  tilecast_sim::plan_broadcast(rank, constRank, dstShape, srcShape, tiling, site);
}

/// As on the card, the shapes are those of the tiling.
template <class T, int constRank = -1, uint32_t* = nullptr, uint32_t* = nullptr, bool = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* /*dstShape*/,
               const uint32_t* /*srcShape*/, BroadcastTiling* tiling, TILECAST_HERE) {
  tilecast_sim::broadcast(dst.tilecast_place(), src.tilecast_place(), sizeof(T), *tiling, site);
}

template <class T>
void Interleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
                const LocalTensor<T>& src1, int64_t count, TILECAST_HERE) {
  tilecast_sim::interleave(false, dst0.tilecast_place(), dst1.tilecast_place(),
                           src0.tilecast_place(), src1.tilecast_place(), sizeof(T), count, site);
}

template <class T>
void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1,
                  const LocalTensor<T>& src0, const LocalTensor<T>& src1, int64_t count,
                  TILECAST_HERE) {
  tilecast_sim::interleave(true, dst0.tilecast_place(), dst1.tilecast_place(),
                           src0.tilecast_place(), src1.tilecast_place(), sizeof(T), count, site);
}

template <class T>
void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src,
                  int64_t srcCount, TILECAST_HERE) {
  tilecast_sim::deinterleave_one(dst0.tilecast_place(), dst1.tilecast_place(), src.tilecast_place(),
                                 sizeof(T), srcCount, site);
}

template <class T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count, TILECAST_HERE) {
  tilecast_sim::copy_counted(dst.tilecast_place(), src.tilecast_place(), sizeof(T), count, site);
}

template <class T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src,
             const LocalTensor<uint32_t>& dstOffset, uint32_t dstBaseAddr, int64_t count,
             TILECAST_HERE) {
  tilecast_sim::scatter(dst.tilecast_place(), src.tilecast_place(), dstOffset.tilecast_place(),
                        dstBaseAddr, sizeof(T), count, site);
}

}  // namespace AscendC
