// The register API's calls that fill lanes, choose between them and move them.
#pragma once

#include "tilecast_sim/a5/reg/forms.h"

namespace AscendC {
namespace Reg {

enum class IndexOrder { INCREASE_ORDER, DECREASE_ORDER };
enum class GatherMaskMode { NO_STORE_REG, STORE_REG };

#define TILECAST_REG_DUPLICATES \
  TILECAST_REG_TAKES(Duplicate, T, R, (~kTypes<double, int4x2_t, DefaultType>))

template <class T = DefaultType, class U, class R>
TILECAST_THIN void Duplicate(R& dst, U scalar, TILECAST_HERE) {
  TILECAST_REG_DUPLICATES;
  TILECAST_REG_FORM(Duplicate, R, false);
  const auto value = static_cast<Element<R>>(scalar);
  tilecast_sim::reg::fill(form, dst.reg, &value, nullptr, site);
}

template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class U, class R>
TILECAST_THIN void Duplicate(R& dst, U scalar, MaskReg& mask, TILECAST_HERE) {
  TILECAST_REG_DUPLICATES;
  TILECAST_REG_FORM(Duplicate, R, mode == MaskMergeMode::MERGING);
  const auto value = static_cast<Element<R>>(scalar);
  tilecast_sim::reg::fill(form, dst.reg, &value, &mask, site);
}

template <class T = DefaultType, HighLowPart part = HighLowPart::LOWEST,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class R>
TILECAST_THIN void Duplicate(R& dst, R& src, MaskReg& mask, TILECAST_HERE) {
  TILECAST_REG_DUPLICATES;
  TILECAST_REG_FORM(Duplicate, R, mode == MaskMergeMode::MERGING);
  spread(form, part == HighLowPart::HIGHEST, dst.reg, src.reg, mask, site);
}

#undef TILECAST_REG_DUPLICATES

/// In decreasing order, `least` is the value of the last lane.
template <class T = DefaultType, IndexOrder order = IndexOrder::INCREASE_ORDER, class U, class R>
TILECAST_THIN void Arange(R& dst, U least, TILECAST_HERE) {
  TILECAST_REG_TAKES(Arange, T, R, kSigned | kHalfOrFloat);
  TILECAST_REG_FORM(Arange, R, false);
  const auto value = static_cast<Element<R>>(least);
  count_from(form, order == IndexOrder::DECREASE_ORDER, dst.reg, &value, site);
}

template <class T = DefaultType, class R>
TILECAST_THIN void Select(R& dst, R& a, R& b, MaskReg& mask, TILECAST_HERE) {
  TILECAST_REG_TAKES(Select, T, R, kAnyType);
  TILECAST_REG_FORM(Select, R, false);
  tilecast_sim::reg::select(form, dst.reg, a.reg, b.reg, mask, site);
}

#define TILECAST_REG_MOVE(name)                                                          \
  template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::MERGING, class R> \
  TILECAST_THIN void name(R& dst, R& src, const MaskReg& mask, TILECAST_HERE) {          \
    TILECAST_REG_TAKES(name, T, R, kReals | kTypes<bool>);                               \
    static_assert(mode == MaskMergeMode::MERGING, "Reg::" #name " only merges");         \
    TILECAST_REG_FORM(name, R, true);                                                    \
    tilecast_sim::reg::move(form, dst.reg, src.reg, &mask, site);                        \
  }                                                                                      \
  template <class T = DefaultType, class R>                                              \
  TILECAST_THIN void name(R& dst, R& src, TILECAST_HERE) {                               \
    TILECAST_REG_TAKES(name, T, R, kReals | kTypes<bool>);                               \
    TILECAST_REG_FORM(name, R, false);                                                   \
    tilecast_sim::reg::move(form, dst.reg, src.reg, nullptr, site);                      \
  }

TILECAST_REG_MOVE(Move)
TILECAST_REG_MOVE(Copy)
#undef TILECAST_REG_MOVE

#define TILECAST_REG_INTERLEAVE(name, undoes)                                            \
  template <class T = DefaultType, class R>                                              \
  TILECAST_THIN void name(R& dst0, R& dst1, R& a, R& b, TILECAST_HERE) {                 \
    TILECAST_REG_TAKES(name, T, R, kAnyType);                                            \
    TILECAST_REG_FORM(name, R, false);                                                   \
    tilecast_sim::reg::interleave(form, undoes, dst0.reg, dst1.reg, a.reg, b.reg, site); \
  }

TILECAST_REG_INTERLEAVE(Interleave, false)
TILECAST_REG_INTERLEAVE(DeInterleave, true)
#undef TILECAST_REG_INTERLEAVE

template <class T = DefaultType, class U = DefaultType, HighLowPart part = HighLowPart::LOWEST,
          class R, class Source>
TILECAST_THIN void Pack(R& dst, Source& src, TILECAST_HERE) {
  TILECAST_REG_TAKES(Pack, T, R, kIntegers & ~kSigned);
  TILECAST_REG_TAKES(Pack, U, Source, kIntegers);
  static_assert(sizeof(Element<Source>) == 2 * sizeof(Element<R>), "Reg::Pack halves the width");
  TILECAST_REG_FORM(Pack, Source, false);
  pack(form, part == HighLowPart::HIGHEST, dst.reg[0], src.reg, site);
}

template <class T = DefaultType, class U = DefaultType, HighLowPart part = HighLowPart::LOWEST,
          class R, class Source>
TILECAST_THIN void UnPack(R& dst, Source& src, TILECAST_HERE) {
  TILECAST_REG_TAKES(UnPack, T, R, kIntegers);
  TILECAST_REG_TAKES(UnPack, U, Source, kIntegers);
  static_assert(sizeof(Element<R>) == 2 * sizeof(Element<Source>) &&
                    std::is_signed<Element<R>>::value == std::is_signed<Element<Source>>::value,
                "Reg::UnPack doubles the width and keeps the signedness");
  TILECAST_REG_FORM(UnPack, R, false);
  unpack(form, part == HighLowPart::HIGHEST, dst.reg, src.reg[0], site);
}

#define TILECAST_REG_SQUEEZES(name, inverse)                                                     \
  template <class T = DefaultType, GatherMaskMode store = GatherMaskMode::NO_STORE_REG, class R> \
  TILECAST_THIN void name(R& dst, R& src, MaskReg& mask, TILECAST_HERE) {                        \
    TILECAST_REG_TAKES(name, T, R, kB8 | kB16 | kB32 | kHalfOrFloat);                            \
    TILECAST_REG_FORM(name, R, false);                                                           \
    squeeze(form, store == GatherMaskMode::STORE_REG, dst.reg[0], src.reg[0], mask, site);       \
  }                                                                                              \
  template <class T = DefaultType, class R>                                                      \
  TILECAST_THIN void inverse(R& dst, MaskReg& mask, TILECAST_HERE) {                             \
    TILECAST_REG_TAKES(inverse, T, R, kB8 | kB16 | kB32);                                        \
    TILECAST_REG_FORM(inverse, R, false);                                                        \
    count_selected(form, dst.reg[0], mask, site);                                                \
  }

TILECAST_REG_SQUEEZES(Squeeze, Unsqueeze)
TILECAST_REG_SQUEEZES(GatherMask, PrefixSum)
#undef TILECAST_REG_SQUEEZES

template <class T = DefaultType, class U = DefaultType, class R, class Indices>
TILECAST_THIN void Gather(R& dst, R& src, Indices& indices, TILECAST_HERE) {
  TILECAST_REG_TAKES(Gather, T, R, kAnyType);
  TILECAST_REG_TAKES(Gather, U, Indices, (kB8 | kB16 | kB32) & ~kSigned);
  static_assert(sizeof(Element<R>) == sizeof(Element<Indices>),
                "the indices of Reg::Gather within a register must be as wide as its values");
  TILECAST_REG_FORM(Gather, R, false);
  permute(form, dst.reg[0], src.reg[0], indices.reg[0], site);
}

}  // namespace Reg
}  // namespace AscendC
