// The copies that only Ascend 950 has: NDDMA, loop mode and compact padding.
#pragma once

#include "tilecast_sim/data_copy.h"

namespace AscendC {

struct NdDmaConfig {
  static constexpr uint16_t unsetPad = 0xffff;  ///< Each axis has its own padding.

  bool isNearestValueMode = false;
  uint16_t loopLpSize = unsetPad;
  uint16_t loopRpSize = unsetPad;
  bool ascOptimize = false;
};

/// In elements, the innermost axis first.
template <uint8_t dim>
struct MultiCopyLoopInfo {
  static_assert(dim >= 1 && dim <= 5, "NDDMA takes 1 to 5 axes");

  uint64_t loopSrcStride[dim] = {};
  uint32_t loopDstStride[dim] = {};
  uint32_t loopSize[dim] = {};
  uint8_t loopLpSize[dim] = {};
  uint8_t loopRpSize[dim] = {};
};

template <class T, uint8_t dim>
struct MultiCopyParams {
  MultiCopyLoopInfo<dim> loopInfo;
  T constantValue;
};

using MultiCopyConfig = NdDmaConfig;
template <uint8_t dim>
using NdDmaLoopInfo = MultiCopyLoopInfo<dim>;
template <class T, uint8_t dim>
using NdDmaParams = MultiCopyParams<T, dim>;

constexpr NdDmaConfig kDefaultNdDmaConfig = {};
constexpr NdDmaConfig kDefaultMultiCopyConfig = {};

enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };
enum class PaddingMode : uint8_t { Normal, Compact };

/// The strides count bytes, from start to start.
struct LoopModeParams {
  LoopModeParams() = default;
  LoopModeParams(uint32_t size1, uint32_t size2, uint64_t src_stride1, uint64_t dst_stride1,
                 uint64_t src_stride2, uint64_t dst_stride2)
      : loop1Size(size1),
        loop2Size(size2),
        loop1SrcStride(src_stride1),
        loop1DstStride(dst_stride1),
        loop2SrcStride(src_stride2),
        loop2DstStride(dst_stride2) {}

  uint32_t loop1Size = 0;
  uint32_t loop2Size = 0;
  uint64_t loop1SrcStride = 0;
  uint64_t loop1DstStride = 0;
  uint64_t loop2SrcStride = 0;
  uint64_t loop2DstStride = 0;
};

}  // namespace AscendC

namespace tilecast_sim {

/// An NDDMA copy as it was asked for. Each array has `rank` entries.
struct NdTransfer {
  uint32_t element;  ///< In bytes.
  uint32_t rank;
  const uint64_t* source_strides;
  const uint32_t* destination_strides;
  const uint32_t* sizes;
  const uint8_t* left;
  const uint8_t* right;
  uint64_t constant;
  AscendC::NdDmaConfig config;
};

void copy_by_nddma(const Local& dst, const Global& src, const NdTransfer& transfer, Site site);
void flush_nddma_cache(Site site);

/// Null ends the mode.
void set_copy_loops(const AscendC::LoopModeParams* loops, AscendC::DataCopyMVType way, Site site);

template <class T, AscendC::PaddingMode mode, class Params>
Transfer in_padding_mode(const Params& params) {
  Transfer transfer = in_bytes<T>(params);
  transfer.is_compact = mode == AscendC::PaddingMode::Compact;
  return transfer;
}

}  // namespace tilecast_sim

namespace AscendC {

template <class T, uint8_t dim, const NdDmaConfig& config = kDefaultNdDmaConfig>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
              const MultiCopyParams<T, dim>& params, TILECAST_HERE) {
  static_assert((config.loopLpSize < 256 || config.loopLpSize == NdDmaConfig::unsetPad) &&
                    (config.loopRpSize < 256 || config.loopRpSize == NdDmaConfig::unsetPad),
                "the padding in an NdDmaConfig is at most 255, or unsetPad");
  const MultiCopyLoopInfo<dim>& loops = params.loopInfo;
  tilecast_sim::copy_by_nddma(
      dst.tilecast_place(), src.tilecast_place(),
      {tilecast_sim::copied_size<T>(), dim, loops.loopSrcStride, loops.loopDstStride,
       loops.loopSize, loops.loopLpSize, loops.loopRpSize,
       tilecast_sim::bits_of(params.constantValue), config},
      site);
}

inline void NdDmaDci(TILECAST_HERE) { tilecast_sim::flush_nddma_cache(site); }

inline void SetLoopModePara(const LoopModeParams& params, DataCopyMVType type, TILECAST_HERE) {
  tilecast_sim::set_copy_loops(&params, type, site);
}

inline void ResetLoopModePara(DataCopyMVType type, TILECAST_HERE) {
  tilecast_sim::set_copy_loops(nullptr, type, site);
}

template <class T, PaddingMode mode>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                 const DataCopyExtParams& params, const DataCopyPadExtParams<T>& pad,
                 TILECAST_HERE) {
  tilecast_sim::copy(dst.tilecast_place(), src.tilecast_place(),
                     tilecast_sim::in_padding_mode<T, mode>(params), tilecast_sim::padding_of(pad),
                     site);
}

template <class T, PaddingMode mode>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                 const DataCopyParams& params, const DataCopyPadParams& pad, TILECAST_HERE) {
  tilecast_sim::copy(dst.tilecast_place(), src.tilecast_place(),
                     tilecast_sim::in_padding_mode<T, mode>(params), tilecast_sim::padding_of(pad),
                     site);
}

template <class T, PaddingMode mode>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                 const DataCopyExtParams& params, TILECAST_HERE) {
  tilecast_sim::copy(dst.tilecast_place(), src.tilecast_place(),
                     tilecast_sim::in_padding_mode<T, mode>(params), site);
}

template <class T, PaddingMode mode>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                 const DataCopyParams& params, TILECAST_HERE) {
  tilecast_sim::copy(dst.tilecast_place(), src.tilecast_place(),
                     tilecast_sim::in_padding_mode<T, mode>(params), site);
}

}  // namespace AscendC
