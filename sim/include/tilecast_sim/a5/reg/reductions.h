// The register API's reductions and histograms.
#pragma once

#include "tilecast_sim/a5/reg/forms.h"

namespace AscendC {
namespace Reg {

using ReduceType = AscendC::ReduceType;
enum class PairReduce { SUM };
enum class HistogramsBinType { BIN0, BIN1, BIN2, BIN3, BIN4, BIN5, BIN6, BIN7 };
enum class HistogramsType { FREQUENCY, ACCUMULATE };

#define TILECAST_REG_REDUCE(name, kind, span, types)                                            \
  TILECAST_REG_TAKES(name, T, R, types);                                                        \
  TILECAST_REG_MODE(name, mode, false);                                                         \
  TILECAST_REG_FORM(name, R, false);                                                            \
  tilecast_sim::reg::reduce(form, kind, Span::span, sizeof(Element<R>), dst.reg, src.reg, mask, \
                            site)

/// For the forms that name two types. A sum of 16-bit integers has 32 bits.
#define TILECAST_REG_REDUCE_WIDENING(name, kind, span, types)                          \
  TILECAST_REG_TAKES(name, T, R, types);                                               \
  TILECAST_REG_TAKES(name, U, Source, types);                                          \
  using Result = std::conditional_t<                                                   \
      (kind) == ReduceType::SUM && (kTypes<Element<Source>> & kB16),                   \
      std::conditional_t<std::is_signed<Element<Source>>::value, int32_t, uint32_t>,   \
      Element<Source>>;                                                                \
  static_assert(kTypes<Element<R>> == kTypes<Result> && R::REG_NUM == Source::REG_NUM, \
                "Reg::" #name " does not take this pair of types");                    \
  TILECAST_REG_MODE(name, mode, false);                                                \
  TILECAST_REG_FORM(name, Source, false);                                              \
  tilecast_sim::reg::reduce(form, kind, Span::span, sizeof(Result), dst.reg, src.reg, mask, site)

template <ReduceType kind = ReduceType::SUM, class T = DefaultType, class U = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class R, class Source>
TILECAST_THIN void Reduce(R& dst, const Source& src, const MaskReg& mask, TILECAST_HERE) {
  TILECAST_REG_REDUCE_WIDENING(Reduce, kind, whole, kB16 | kB32 | kB64 | kHalfOrFloat);
}

template <class T = DefaultType, class U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING,
          class R, class Source>
TILECAST_THIN void ReduceSum(R& dst, const Source& src, const MaskReg& mask, TILECAST_HERE) {
  TILECAST_REG_REDUCE_WIDENING(ReduceSum, ReduceType::SUM, whole,
                               kB16 | kB32 | kB64 | kHalfOrFloat);
}

template <ReduceType kind = ReduceType::SUM, class T = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class R>
TILECAST_THIN void ReduceDataBlock(R& dst, const R& src, const MaskReg& mask, TILECAST_HERE) {
  TILECAST_REG_REDUCE(ReduceDataBlock, kind, block, kB16 | kB32 | kHalfOrFloat);
}

template <ReduceType kind = ReduceType::SUM, class T = DefaultType, class U = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class R, class Source>
TILECAST_THIN void ReduceDataBlock(R& dst, const Source& src, const MaskReg& mask, TILECAST_HERE) {
  TILECAST_REG_REDUCE_WIDENING(ReduceDataBlock, kind, block, kB16 | kB32 | kHalfOrFloat);
}

template <PairReduce kind = PairReduce::SUM, class T = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class R>
TILECAST_THIN void PairReduceElem(R& dst, const R& src, const MaskReg& mask, TILECAST_HERE) {
  TILECAST_REG_REDUCE(PairReduceElem, ReduceType::SUM, pair, kHalfOrFloat);
}

#define TILECAST_REG_OLD_REDUCTION(name, kind, span, types)                              \
  template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class R> \
  TILECAST_THIN void name(R& dst, const R& src, const MaskReg& mask, TILECAST_HERE) {    \
    TILECAST_REG_REDUCE(name, ReduceType::kind, span, types);                            \
  }

TILECAST_REG_OLD_REDUCTION(ReduceMax, MAX, whole, kB16 | kB32 | kB64 | kHalfOrFloat)
TILECAST_REG_OLD_REDUCTION(ReduceMin, MIN, whole, kB16 | kB32 | kB64 | kHalfOrFloat)
TILECAST_REG_OLD_REDUCTION(ReduceSumWithDataBlock, SUM, block, kB16 | kB32 | kHalfOrFloat)
TILECAST_REG_OLD_REDUCTION(ReduceMaxWithDataBlock, MAX, block, kB16 | kB32 | kHalfOrFloat)
TILECAST_REG_OLD_REDUCTION(ReduceMinWithDataBlock, MIN, block, kB16 | kB32 | kHalfOrFloat)
TILECAST_REG_OLD_REDUCTION(PairReduceSum, SUM, pair, kHalfOrFloat)
#undef TILECAST_REG_OLD_REDUCTION
#undef TILECAST_REG_REDUCE_WIDENING
#undef TILECAST_REG_REDUCE

template <class T = DefaultType, class U = DefaultType, HistogramsBinType bins, HistogramsType kind,
          class Source, class R>
TILECAST_THIN void Histograms(R& dst, Source& src, MaskReg& mask, TILECAST_HERE) {
  TILECAST_REG_TAKES(Histograms, T, Source, kTypes<uint8_t>);
  TILECAST_REG_TAKES(Histograms, U, R, kTypes<uint16_t>);
  static_assert(bins <= HistogramsBinType::BIN1, "Reg::Histograms has only BIN0 and BIN1");
  count_values(static_cast<uint32_t>(bins) * 128, kind == HistogramsType::ACCUMULATE, dst.reg[0],
               src.reg[0], mask, site);
}

}  // namespace Reg
}  // namespace AscendC
