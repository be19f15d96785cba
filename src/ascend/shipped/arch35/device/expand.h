// Broadcasts an input within UB. Unaligned stores append each group to the one before it, so the
// result is dense whatever the shape. Rows of whole blocks have faster ways.
#pragma once

#include <type_traits>

#include "ascend/shipped/arch35/device/registers.h"
#include "ascend/shipped/arch35/tiling.h"

namespace tilecast {
namespace ascend {
namespace arch35 {

/// Makes the 16-bit indices of a group, once for the whole kernel.
__aicore__ inline void make_index(__ubuf__ uint16_t* index, const Expansion& expansion) {
  constexpr uint16_t kLanes = kRegisterBytes / 2;
  const uint16_t registers = expansion.unit == 1 ? 2 : 1;
  for (uint32_t term = 0; term < expansion.term_count; ++term) {
    const uint16_t period = expansion.terms[term].period;
    const uint16_t factor = expansion.terms[term].factor;
    const uint16_t earlier = term == 0 ? 0 : 1;
    __VEC_SCOPE__ {
      RegTensor<uint16_t> lane, periods, part, sum;
      MaskReg all = Reg::CreateMask<uint16_t>();
      Reg::Duplicate(periods, period);
      for (uint16_t i = 0; i < registers; ++i) {
        Reg::Arange((RegTensor<int16_t>&)lane, static_cast<int16_t>(i * kLanes));
        Reg::Div(part, lane, periods, all);
        Reg::Muls(part, part, factor, all);
        for (uint16_t once = 0; once < earlier; ++once) {  // A vector function has no branches.
          Reg::LoadAlign(sum, index + i * kLanes);
          Reg::Add(part, part, sum, all);
        }
        Reg::StoreAlign(index + i * kLanes, part, all);
      }
    }
  }
}

/// Fills one register's width of all rows, and then the next.
template <LoadDist Dist>
__aicore__ inline void fill_blocks(__ubuf__ uint8_t* to, __ubuf__ uint8_t* from,
                                   const Expansion& it, const Expansion::Loops& loops) {
  const uint16_t columns = loops.groups + 1, group_stride = it.group_stride;
  const uint16_t count0 = loops.counts[0], count1 = loops.counts[1], count2 = loops.counts[2];
  const uint16_t from0 = it.strides[0], from1 = it.strides[1], from2 = it.strides[2];
  const uint16_t to0 = it.result_strides[0], to1 = it.result_strides[1], to2 = it.result_strides[2];
  uint32_t left = loops.groups * kRegisterBytes + loops.rest * kBlockBytes;
  __VEC_SCOPE__ {
    RegTensor<uint8_t> value;
    for (uint16_t i = 0; i < columns; ++i) {
      MaskReg live = Reg::UpdateMask<uint8_t>(left);
      for (uint16_t i2 = 0; i2 < count2; ++i2) {
        for (uint16_t i1 = 0; i1 < count1; ++i1) {
          for (uint16_t i0 = 0; i0 < count0; ++i0) {
            const uint32_t source = i * group_stride + i2 * from2 + i1 * from1 + i0 * from0;
            const uint32_t result = i * kBlocksInRegister + i2 * to2 + i1 * to1 + i0 * to0;
            Reg::LoadAlign<uint8_t, Dist>(value, from + source * kBlockBytes);
            Reg::StoreAlign(to + result * kBlockBytes, value, live);
          }
        }
      }
    }
  }
}

/// Fills a block with each seed.
template <class Seed>
__aicore__ inline void sow(__ubuf__ Seed* to, __ubuf__ Seed* seeds, uint16_t registers) {
  constexpr LoadDist kDist = sizeof(Seed) == 2 ? LoadDist::DIST_E2B_B16 : LoadDist::DIST_E2B_B32;
  constexpr uint16_t kLanes = kRegisterBytes / sizeof(Seed);
  __VEC_SCOPE__ {
    RegTensor<Seed> value;
    MaskReg all = Reg::CreateMask<Seed>();
    for (uint16_t i = 0; i < registers; ++i) {
      Reg::LoadAlign<Seed, kDist>(value, seeds + i * kBlocksInRegister);
      Reg::StoreAlign(to + i * kLanes, value, all);
    }
  }
}

template <Expansion::Kind Kind, class T>
__simd_callee__ inline void fetch(RegTensor<T>& value, __ubuf__ T* from, RegTensor<T>& index) {
  if constexpr (Kind == Expansion::Kind::spread) {
    constexpr LoadDist kDist = sizeof(T) == 1   ? LoadDist::DIST_BRC_B8
                               : sizeof(T) == 2 ? LoadDist::DIST_BRC_B16
                                                : LoadDist::DIST_BRC_B32;
    Reg::LoadAlign<T, kDist>(value, from);
  } else {
    Reg::UnalignRegForLoad head;
    Reg::LoadUnAlignPre(head, from);
    if constexpr (Kind == Expansion::Kind::copy) {
      Reg::LoadUnAlign(value, head, from);
    } else {
      // A group comes from one short stretch, so it can be gathered within a register.
      RegTensor<T> stretch;
      Reg::LoadUnAlign(stretch, head, from);
      Reg::Gather(value, stretch, index);
    }
  }
}

/// As lanes of T.
template <class T>
__simd_callee__ inline void load_index(RegTensor<T>& index, __ubuf__ uint16_t* from) {
  if constexpr (sizeof(T) == 1) {
    Reg::LoadAlign<T, LoadDist::DIST_DS_B8>(index, (__ubuf__ T*)from);
  } else {
    constexpr LoadDist kDist = sizeof(T) == 4 ? LoadDist::DIST_UNPACK_B16 : LoadDist::DIST_NORM;
    Reg::LoadAlign<uint16_t, kDist>((RegTensor<uint16_t>&)index, from);
  }
}

template <Expansion::Kind Kind, class T>
__aicore__ inline void fill_rows(__ubuf__ T* to, __ubuf__ T* from, __ubuf__ uint16_t* table,
                                 const Expansion& it, const Expansion::Loops& loops) {
  constexpr bool kRepeats = Kind == Expansion::Kind::spread || Kind == Expansion::Kind::repeat;
  const uint16_t group = it.group, group_stride = it.group_stride;
  const uint16_t groups = loops.groups, rest = loops.rest;
  const uint16_t count0 = loops.counts[0], count1 = loops.counts[1], count2 = loops.counts[2];
  const uint16_t stride0 = it.strides[0], stride1 = it.strides[1], stride2 = it.strides[2];
  __VEC_SCOPE__ {
    RegTensor<T> value, index;
    Reg::UnalignRegForStore tail;
    if constexpr (Kind >= Expansion::Kind::repeat) load_index(index, table);
    for (uint16_t i2 = 0; i2 < count2; ++i2) {
      for (uint16_t i1 = 0; i1 < count1; ++i1) {
        for (uint16_t i0 = 0; i0 < count0; ++i0) {
          __ubuf__ T* row = from + i2 * stride2 + i1 * stride1 + i0 * stride0;
          fetch<Kind>(value, row, index);
          for (uint16_t i = 0; i < groups; ++i) {
            Reg::StoreUnAlign(to, value, tail, group);
            if constexpr (!kRepeats) fetch<Kind>(value, row + (i + 1) * group_stride, index);
          }
          Reg::StoreUnAlign(to, value, tail, rest);
        }
      }
    }
    Reg::StoreUnAlignPost(to, tail, 0);
  }
}

template <class T>
__aicore__ inline void expand(__ubuf__ uint8_t* ub, const Stream& stream, uint32_t buffer,
                              uint32_t size) {
  using Kind = Expansion::Kind;
  const auto to = (__ubuf__ T*)(ub + stream.seeds);
  const auto from = (__ubuf__ T*)(ub + buffer);
  const auto index = (__ubuf__ uint16_t*)(ub + stream.index);
  const Expansion& it = stream.expansion;
  if (it.unit == kBlockBytes && it.kind == Kind::copy) {
    fill_blocks<LoadDist::DIST_NORM>(ub + stream.expanded, ub + buffer, it, it.loops[size]);
  } else if (it.unit == kBlockBytes) {
    fill_blocks<LoadDist::DIST_BLK>(ub + stream.expanded, ub + buffer, it, it.loops[size]);
  } else if (it.kind == Kind::copy) {
    fill_rows<Kind::copy>(to, from, index, it, it.loops[size]);
  } else if (it.kind == Kind::spread) {
    fill_rows<Kind::spread>(to, from, index, it, it.loops[size]);
  } else if (it.kind == Kind::repeat) {
    fill_rows<Kind::repeat>(to, from, index, it, it.loops[size]);
  } else {
    fill_rows<Kind::gather>(to, from, index, it, it.loops[size]);
  }
  if (it.sown[size] != 0) {
    using Seed = std::conditional_t<sizeof(T) == 1, uint16_t, T>;
    sow((__ubuf__ Seed*)(ub + stream.expanded), (__ubuf__ Seed*)to, it.sown[size]);
  }
}

template <class T>
__aicore__ inline void load_by_nddma(const AscendC::LocalTensor<uint8_t>& to, GM_ADDR from,
                                     const Nest& nest, uint32_t size) {
  AscendC::NdDmaParams<T, kNddmaAxes> params = {};
  uint32_t inner = 1;
  for (int32_t axis = 0; axis < kNddmaAxes; ++axis) {
    params.loopInfo.loopSrcStride[axis] = nest.strides[axis];
    params.loopInfo.loopDstStride[axis] = inner;
    params.loopInfo.loopSize[axis] = nest.sizes[size][axis];
    inner *= nest.sizes[size][axis];
  }
  AscendC::GlobalTensor<T> gm;
  gm.SetGlobalBuffer((__gm__ T*)from);
  AscendC::DataCopy<T, kNddmaAxes>(to.template ReinterpretCast<T>(), gm, params);
}

}  // namespace arch35
}  // namespace ascend
}  // namespace tilecast
