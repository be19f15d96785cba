// The raw intrinsics that the vendor's operators still call, each in terms of its newer name.
#pragma once

#include "tilecast_sim/a5/reg/moves.h"
#include "tilecast_sim/a5/reg/transfers.h"

namespace tilecast_sim {
namespace reg {

// An intrinsic takes its modes as arguments, so each mode has a type of its own.
struct PostUpdate {};
template <AscendC::Reg::MaskPattern pattern>
struct PatternTag {};
template <AscendC::Reg::MaskMergeMode mode>
struct MergeTag {};
template <AscendC::Reg::MemType from, AscendC::Reg::MemType to>
struct BarrierTag {};

}  // namespace reg
}  // namespace tilecast_sim

constexpr tilecast_sim::reg::PostUpdate POST_UPDATE{};
constexpr tilecast_sim::reg::PatternTag<AscendC::Reg::MaskPattern::ALL> PAT_ALL{};
constexpr tilecast_sim::reg::PatternTag<AscendC::Reg::MaskPattern::ALLF> PAT_ALLF{};
constexpr tilecast_sim::reg::MergeTag<AscendC::Reg::MaskMergeMode::ZEROING> MODE_ZEROING{};
constexpr tilecast_sim::reg::MergeTag<AscendC::Reg::MaskMergeMode::MERGING> MODE_MERGING{};

#define TILECAST_BARRIER(name, from, to)                                                          \
  constexpr tilecast_sim::reg::BarrierTag<AscendC::Reg::MemType::from, AscendC::Reg::MemType::to> \
      name {}
TILECAST_BARRIER(VST_VLD, VEC_STORE, VEC_LOAD);
TILECAST_BARRIER(VLD_VST, VEC_LOAD, VEC_STORE);
TILECAST_BARRIER(VST_VST, VEC_STORE, VEC_STORE);
TILECAST_BARRIER(VV_ALL, VEC_ALL, VEC_ALL);
#undef TILECAST_BARRIER

#define TILECAST_MASKS(bits)                                                                      \
  TILECAST_THIN vector_bool plt_b##bits(uint32_t& count, tilecast_sim::reg::PostUpdate,           \
                                        TILECAST_HERE) {                                          \
    return AscendC::Reg::UpdateMask<uint##bits##_t>(count, site);                                 \
  }                                                                                               \
  template <AscendC::Reg::MaskPattern pattern>                                                    \
  TILECAST_THIN vector_bool pset_b##bits(tilecast_sim::reg::PatternTag<pattern>, TILECAST_HERE) { \
    return AscendC::Reg::CreateMask<uint##bits##_t, pattern>(site);                               \
  }
TILECAST_MASKS(8)
TILECAST_MASKS(16)
TILECAST_MASKS(32)
#undef TILECAST_MASKS

template <AscendC::Reg::MemType from, AscendC::Reg::MemType to>
TILECAST_THIN void mem_bar(tilecast_sim::reg::BarrierTag<from, to> /*types*/, TILECAST_HERE) {
  AscendC::Reg::LocalMemBar<from, to>(site);
}

template <class T, class U, AscendC::Reg::MaskMergeMode mode>
TILECAST_THIN void vdup(AscendC::Reg::RegTensor<T>& dst, U scalar, vector_bool& mask,
                        tilecast_sim::reg::MergeTag<mode> /*mode*/, TILECAST_HERE) {
  AscendC::Reg::Duplicate<T, mode>(dst, scalar, mask, site);
}
