// The names that a formula's vector function uses.
#pragma once

#include "kernel_operator.h"

namespace tilecast {
namespace ascend {
namespace arch35 {

namespace Reg = AscendC::Reg;
using AscendC::CMPMODE;
using AscendC::RoundMode;
using Reg::LoadDist;
using Reg::MaskReg;
using Reg::RegLayout;
using Reg::RegTensor;
using Reg::SatMode;
using Reg::StoreDist;

constexpr Reg::MaskMergeMode kZeroing = Reg::MaskMergeMode::ZEROING;

template <RegLayout Layout, SatMode Saturation, RoundMode Rounding>
constexpr Reg::CastTrait kCast = {Layout, Saturation, kZeroing, Rounding};

// The forms that keep subnormals, and so serve the whole range of a float.
constexpr Reg::DivSpecificMode kWholeDiv = {kZeroing, false,
                                            AscendC::DivAlgo::PRECISION_1ULP_FTZ_FALSE};
constexpr Reg::SqrtSpecificMode kWholeSqrt = {kZeroing, false,
                                              AscendC::SqrtAlgo::PRECISION_0ULP_FTZ_FALSE};
constexpr Reg::ExpSpecificMode kWholeExp = {kZeroing, AscendC::ExpAlgo::PRECISION_1ULP_FTZ_FALSE};
constexpr Reg::LnSpecificMode kWholeLn = {kZeroing, AscendC::LnAlgo::PRECISION_1ULP_FTZ_FALSE};

/// A count past the lane's width, or below 0, acts as that width.
template <class T>
__aicore__ inline int16_t shift_count(T count) {
  return static_cast<int16_t>(static_cast<uint32_t>(count) < 8 * sizeof(T) ? count : 8 * sizeof(T));
}

/// Stores 64-bit elements, of which `words` halves are left.
__simd_callee__ inline void store_words(__ubuf__ int32_t* to, RegTensor<int32_t>& low,
                                        RegTensor<int32_t>& high, uint32_t& words) {
  RegTensor<int32_t> first, second;
  Reg::Interleave(first, second, low, high);
  MaskReg live = Reg::UpdateMask<int32_t>(words);
  Reg::StoreAlign(to, first, live);
  live = Reg::UpdateMask<int32_t>(words);
  Reg::StoreAlign(to + 64, second, live);
}

}  // namespace arch35
}  // namespace ascend
}  // namespace tilecast
