// The register API's calls on masks, each under its new and its old name.
#pragma once

#include "tilecast_sim/a5/reg/forms.h"

namespace AscendC {
namespace Reg {

#define TILECAST_MASK_LOGIC(name, lane)                                                         \
  TILECAST_THIN void name(MaskReg& dst, MaskReg& a, MaskReg& b, MaskReg& mask, TILECAST_HERE) { \
    combine_masks(#name, tilecast_sim::reg::Lane::lane, dst, a, b, mask, site);                 \
  }

TILECAST_MASK_LOGIC(And, bit_and)
TILECAST_MASK_LOGIC(MaskAnd, bit_and)
TILECAST_MASK_LOGIC(Or, bit_or)
TILECAST_MASK_LOGIC(MaskOr, bit_or)
TILECAST_MASK_LOGIC(Xor, bit_xor)
TILECAST_MASK_LOGIC(MaskXor, bit_xor)
#undef TILECAST_MASK_LOGIC

#define TILECAST_MASK_CALLS(Not, Move, Select, Pack, UnPack)                                      \
  TILECAST_THIN void Not(MaskReg& dst, MaskReg& src, MaskReg& mask, TILECAST_HERE) {              \
    combine_masks(#Not, tilecast_sim::reg::Lane::bit_not, dst, src, src, mask, site);             \
  }                                                                                               \
  TILECAST_THIN void Move(MaskReg& dst, MaskReg& src, MaskReg& mask, TILECAST_HERE) {             \
    combine_masks(#Move, tilecast_sim::reg::Lane::bit_and, dst, src, src, mask, site);            \
  }                                                                                               \
  TILECAST_THIN void Move(MaskReg& dst, MaskReg& src, TILECAST_HERE) {                            \
    Move(dst, src, src, site);                                                                    \
  }                                                                                               \
  TILECAST_THIN void Select(MaskReg& dst, MaskReg& a, MaskReg& b, MaskReg& mask, TILECAST_HERE) { \
    select_masks(dst, a, b, mask, site);                                                          \
  }                                                                                               \
  template <HighLowPart part = HighLowPart::LOWEST>                                               \
  TILECAST_THIN void Pack(MaskReg& dst, MaskReg& src, TILECAST_HERE) {                            \
    pack_mask(part == HighLowPart::HIGHEST, dst, src, site);                                      \
  }                                                                                               \
  template <HighLowPart part = HighLowPart::LOWEST>                                               \
  TILECAST_THIN void UnPack(MaskReg& dst, MaskReg& src, TILECAST_HERE) {                          \
    unpack_mask(part == HighLowPart::HIGHEST, dst, src, site);                                    \
  }

TILECAST_MASK_CALLS(Not, Move, Select, Pack, UnPack)
TILECAST_MASK_CALLS(MaskNot, MaskMov, MaskSel, MaskPack, MaskUnPack)
#undef TILECAST_MASK_CALLS

#define TILECAST_MASK_INTERLEAVE(name, undoes)                                                   \
  template <class T>                                                                             \
  TILECAST_THIN void name(MaskReg& dst0, MaskReg& dst1, MaskReg& a, MaskReg& b, TILECAST_HERE) { \
    static_assert(sizeof(T) <= 4, "Reg::" #name " of masks takes types of at most 32 bits");     \
    interleave_masks(sizeof(T), undoes, dst0, dst1, a, b, site);                                 \
  }

TILECAST_MASK_INTERLEAVE(Interleave, false)
TILECAST_MASK_INTERLEAVE(MaskInterleave, false)
TILECAST_MASK_INTERLEAVE(DeInterleave, true)
TILECAST_MASK_INTERLEAVE(MaskDeInterleave, true)
#undef TILECAST_MASK_INTERLEAVE

/// Reads one bit for each lane from the register's part with the number `part`.
template <class T = DefaultType, int16_t part, class R>
TILECAST_THIN void MaskGenWithRegTensor(MaskReg& dst, R& src, TILECAST_HERE) {
  TILECAST_REG_TAKES(MaskGenWithRegTensor, T, R, kB16 | kB32 | kFloats);
  static_assert(part >= 0 && part < 8 * static_cast<int>(sizeof(Element<R>)),
                "the offset of Reg::MaskGenWithRegTensor must be below the bits of an element");
  mask_from_bits(sizeof(Element<R>), part, dst, src.reg[0], site);
}

}  // namespace Reg
}  // namespace AscendC
