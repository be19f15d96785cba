// The raw intrinsics that the vendor's operators still call in place of UpdateMask.
#pragma once

#include "tilecast_sim/a5/reg/core.h"

namespace tilecast_sim {
namespace reg {
struct PostUpdate {};
}  // namespace reg
}  // namespace tilecast_sim

constexpr tilecast_sim::reg::PostUpdate POST_UPDATE{};

#define TILECAST_TAIL_MASK(name, T)                                                        \
  TILECAST_THIN AscendC::Reg::MaskReg name(uint32_t& count, tilecast_sim::reg::PostUpdate, \
                                           TILECAST_HERE) {                                \
    return AscendC::Reg::UpdateMask<T>(count, site);                                       \
  }
TILECAST_TAIL_MASK(plt_b8, uint8_t)
TILECAST_TAIL_MASK(plt_b16, uint16_t)
TILECAST_TAIL_MASK(plt_b32, uint32_t)
#undef TILECAST_TAIL_MASK
