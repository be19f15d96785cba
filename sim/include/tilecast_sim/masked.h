// The library's calls that keep or replace each element by a mask: Select and DropOut.
#pragma once

#include "tilecast_sim/row_functions.h"

namespace AscendC {

struct SelectWithBytesMaskShapeInfo {
  uint32_t firstAxis = 0;
  uint32_t srcLastAxis = 0;
  uint32_t maskLastAxis = 0;
};

struct DropOutShapeInfo {
  uint32_t firstAxis = 0;
  uint32_t srcLastAxis = 0;
  uint32_t maskLastAxis = 0;
};

constexpr uint32_t DROPOUT_MODE_BYTE_MISALIGN = 1;
constexpr uint32_t DROPOUT_MODE_BYTE_ALIGN = 2;
constexpr uint32_t DROPOUT_MODE_BIT_ALIGN = 3;
constexpr uint32_t DROPOUT_MODE_BIT_MISALIGN = 4;

}  // namespace AscendC

namespace tilecast_sim {

struct MaskedCall {
  const char* name;
  Type type;
  Local dst;
  Local src;
  Local mask;
  const Local* scratch;
  uint32_t rows;
  uint32_t columns;
  uint32_t mask_columns;
};

struct ByteSelection {
  uint32_t count;  ///< The whole source, which is what the card works on.
  uint32_t mask_width;
  float scalar;
  bool scalar_if_set;
  bool may_pack_mask;
};

void select_by_bytes(const MaskedCall& it, const ByteSelection& how, Site site);
void drop_out(const MaskedCall& it, uint32_t mode, bool is_prepared, float keep, Site site);

template <bool may_pack_mask, class T, class U>
void select_by_bytes(const char* name, const AscendC::LocalTensor<T>& dst,
                     const AscendC::LocalTensor<T>& src, T scalar, bool scalar_if_set,
                     const AscendC::LocalTensor<U>& mask, const Local& scratch,
                     const AscendC::SelectWithBytesMaskShapeInfo& info, Site site) {
  static_assert(std::is_integral<U>::value && sizeof(U) <= 4,
                "the mask holds bool, or integers of 8 to 32 bits");
  select_by_bytes(
      {name, row_type<T>(), dst.tilecast_place(), src.tilecast_place(), mask.tilecast_place(),
       &scratch, info.firstAxis, info.srcLastAxis, info.maskLastAxis},
      {src.GetSize(), sizeof(U), static_cast<float>(scalar), scalar_if_set, may_pack_mask}, site);
}

}  // namespace tilecast_sim

namespace AscendC {

// The result is `src0` where the mask is 0, and `src1` elsewhere.
#define TILECAST_SELECT(Name, tensor, scalar, scalar_if_set, ...)                               \
  template <class T, class U, bool isReuseMask = true>                                          \
  void Name(const LocalTensor<T>& dst, __VA_ARGS__, const LocalTensor<U>& mask,                 \
            const LocalTensor<uint8_t>& tmp, const SelectWithBytesMaskShapeInfo& info,          \
            TILECAST_HERE) {                                                                    \
    tilecast_sim::select_by_bytes<isReuseMask>(#Name, dst, tensor, scalar, scalar_if_set, mask, \
                                               tmp.tilecast_place(), info, site);               \
  }
TILECAST_SELECT(Select, src0, src1, true, const LocalTensor<T>& src0, T src1)
TILECAST_SELECT(Select, src1, src0, false, T src0, const LocalTensor<T>& src1)
TILECAST_SELECT(SelectWithBytesMask, src0, src1, true, const LocalTensor<T>& src0, T src1)
TILECAST_SELECT(SelectWithBytesMask, src1, src0, false, T src0, const LocalTensor<T>& src1)
#undef TILECAST_SELECT

#define TILECAST_DROP_OUT(scratch, ...)                                                        \
  template <class T, bool isInitBitMode = false, uint32_t dropOutMode = 0>                     \
  void DropOut(const LocalTensor<T>& dst, const LocalTensor<T>& src,                           \
               const LocalTensor<uint8_t>& mask, __VA_ARGS__ float keepProb,                   \
               const DropOutShapeInfo& info, TILECAST_HERE) {                                  \
    static_assert(dropOutMode <= DROPOUT_MODE_BIT_MISALIGN, "dropOutMode runs from 0 to 4");   \
    tilecast_sim::drop_out(                                                                    \
        {"DropOut", tilecast_sim::row_type<T>(), dst.tilecast_place(), src.tilecast_place(),   \
         mask.tilecast_place(), scratch, info.firstAxis, info.srcLastAxis, info.maskLastAxis}, \
        dropOutMode, isInitBitMode, keepProb, site);                                           \
  }
TILECAST_DROP_OUT(nullptr, )
TILECAST_DROP_OUT(&tmp.tilecast_place(), const LocalTensor<uint8_t>& tmp, )
#undef TILECAST_DROP_OUT

}  // namespace AscendC
