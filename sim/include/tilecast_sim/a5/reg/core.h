// The register types under the vendor's names, masks, and how a vector function starts.
#pragma once

#include "tilecast_sim/a5/reg/state.h"

#define __VEC_SCOPE__ if (const ::tilecast_sim::reg::Scope tilecast_scope{})

namespace tilecast_sim {
namespace reg {

template <class T>
struct Vector : Register {};

/// `width` is the bytes of a lane, here and below. `pattern` is a MaskPattern.
Mask create_mask(uint32_t width, int pattern, Site site);
Mask update_mask(uint32_t width, uint32_t& count, Site site);
Mask move_mask(uint32_t width, Site site);
void clear_append_offset(Site site);
int64_t append_offset(Site site);

}  // namespace reg
}  // namespace tilecast_sim

using vector_bool = tilecast_sim::reg::Mask;
using vector_align = tilecast_sim::reg::Unaligned;
using vector_address = tilecast_sim::reg::Offset;
using vector_u8 = tilecast_sim::reg::Vector<uint8_t>;
using vector_s8 = tilecast_sim::reg::Vector<int8_t>;
using vector_u16 = tilecast_sim::reg::Vector<uint16_t>;
using vector_s16 = tilecast_sim::reg::Vector<int16_t>;
using vector_u32 = tilecast_sim::reg::Vector<uint32_t>;
using vector_s32 = tilecast_sim::reg::Vector<int32_t>;
using vector_u64 = tilecast_sim::reg::Vector<uint64_t>;
using vector_s64 = tilecast_sim::reg::Vector<int64_t>;
using vector_f16 = tilecast_sim::reg::Vector<half>;
using vector_bf16 = tilecast_sim::reg::Vector<bfloat16_t>;
using vector_f32 = tilecast_sim::reg::Vector<float>;

namespace AscendC {
namespace Reg {

struct DefaultType {};

struct RegTrait {
  int REG_NUM = 1;
};
constexpr RegTrait RegTraitNumOne = {1};
constexpr RegTrait RegTraitNumTwo = {2};

/// With RegTraitNumTwo, `reg[0]` has the low or real half of each element and `reg[1]` the other.
template <class T, const RegTrait& regTrait = RegTraitNumOne>
struct RegTensor {
  using ActualT = T;
  using RegType = tilecast_sim::reg::Vector<T>;
  static constexpr RegTrait trait = regTrait;
  static constexpr int REG_NUM = regTrait.REG_NUM;

  operator RegType&() { return reg[0]; }

  RegType reg[REG_NUM];
};

using MaskReg = vector_bool;
using AddrReg = vector_address;
using UnalignReg = vector_align;
using UnalignRegForLoad = vector_align;
using UnalignRegForStore = vector_align;

// clang-format off
enum class MaskPattern { ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF = 15 };
// clang-format on

template <class T, MaskPattern pattern = MaskPattern::ALL, const RegTrait& trait = RegTraitNumOne>
TILECAST_THIN MaskReg CreateMask(TILECAST_HERE) {
  constexpr uint32_t width = sizeof(T) / trait.REG_NUM;
  return tilecast_sim::reg::create_mask(width, static_cast<int>(pattern), site);
}

/// Selects the first `count` lanes, or all, and takes that many from `count`.
template <class T, const RegTrait& trait = RegTraitNumOne>
TILECAST_THIN MaskReg UpdateMask(uint32_t& count, TILECAST_HERE) {
  constexpr uint32_t width = sizeof(T) / trait.REG_NUM;
  return tilecast_sim::reg::update_mask(width, count, site);
}

/// The mask that SetVectorMask has set.
template <class T>
TILECAST_THIN MaskReg MoveMask(TILECAST_HERE) {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "MoveMask takes a type of 16 or 32 bits");
  return tilecast_sim::reg::move_mask(sizeof(T), site);
}

template <class T>
TILECAST_THIN AddrReg CreateAddrReg(uint16_t index, uint32_t stride) {
  const uint32_t step = stride * sizeof(T);
  return {index * step, step};
}

/// Up to four pairs, from the outermost loop inwards.
template <class T, class... Inner>
TILECAST_THIN AddrReg CreateAddrReg(uint16_t index, uint32_t stride, uint16_t next, Inner... rest) {
  static_assert(sizeof...(Inner) <= 5, "CreateAddrReg takes at most four loops");
  const AddrReg inner = CreateAddrReg<T>(next, rest...);
  return {static_cast<uint32_t>(sizeof(T) * index * stride + inner.bytes), inner.step};
}

}  // namespace Reg

namespace MicroAPI = Reg;

/// AR counts the bytes that StoreUnAlign has appended after Squeeze.
enum class SpecialPurposeReg { AR = 74 };

template <SpecialPurposeReg spr>
int64_t GetSpr(TILECAST_HERE) {
  return tilecast_sim::reg::append_offset(site);
}

template <SpecialPurposeReg spr>
void ClearSpr(TILECAST_HERE) {
  tilecast_sim::reg::clear_append_offset(site);
}

namespace Reg {
using AscendC::ClearSpr;
using AscendC::GetSpr;
}  // namespace Reg

#if __cplusplus >= 201703L
#define TILECAST_STARTER(Name)                                          \
  template <auto function, class... Args>                               \
  __attribute__((noinline)) void Name(Args&&... args) {                 \
    const tilecast_sim::reg::Scope scope(                               \
        tilecast_sim::Site::returning_to(__builtin_return_address(0))); \
    function(args...);                                                  \
  }
TILECAST_STARTER(asc_vf_call)
TILECAST_STARTER(VF_CALL)
#undef TILECAST_STARTER
#endif

}  // namespace AscendC

#if __cplusplus >= 201703L
using AscendC::asc_vf_call;
#endif
