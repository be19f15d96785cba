// The library's reductions along one axis of a matrix.
#pragma once

#include "tilecast_sim/reduce.h"

namespace AscendC {

struct SumParams {
  uint32_t outter = 1;
  uint32_t inner = 0;  ///< `n`, rounded up to whole blocks.
  uint32_t n = 0;
};

namespace Pattern {
namespace Reduce {
struct AR {};  ///< A result for each row.
struct RA {};  ///< A result for each column.
}  // namespace Reduce
}  // namespace Pattern

}  // namespace AscendC

namespace tilecast_sim {

struct AxisReduction {
  const char* name;
  AscendC::ReduceType operation;
  Type type;
  Local dst;
  Local src;
  const Local* scratch;  ///< Without it, the routine takes what UB has left.
  uint32_t rows;
  uint32_t columns;
  uint32_t pitch;  ///< The elements from one row to the next.
  bool of_columns;
  bool spoils_source;
  bool by_pattern;  ///< Or else it is Sum.
};

void reduce_axis(const AxisReduction& reduction, Site site);

template <class T>
void sum_rows(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
              const Local* scratch, const AscendC::SumParams& params, Site site) {
  TILECAST_TAKES(T, "Sum", TILECAST_TYPES_Sum);
  reduce_axis(
      {"Sum", AscendC::ReduceType::SUM, type_of<T>(), dst.tilecast_place(), src.tilecast_place(),
       scratch, params.outter, params.n, params.inner, false, false, false},
      site);
}

template <AscendC::ReduceType operation, class Pattern, bool reuses_source, class T>
void reduce_by_pattern(const char* name, const AscendC::LocalTensor<T>& dst,
                       const AscendC::LocalTensor<T>& src, const Local* scratch,
                       const uint32_t* shape, bool is_padded, Site site) {
  constexpr bool of_columns = std::is_same<Pattern, AscendC::Pattern::Reduce::RA>::value;
  static_assert(of_columns || std::is_same<Pattern, AscendC::Pattern::Reduce::AR>::value,
                "the pattern of a reduction is AR or RA");
  static_assert(
      operation != AscendC::ReduceType::SUM || TILECAST_ALLOWS(T, TILECAST_TYPES_PATTERN_SUMS),
      "on " TILECAST_PRODUCT
      ", a reduction by pattern " TILECAST_WORDS_FOR(TILECAST_TYPES_PATTERN_SUMS));
  static_assert(
      operation == AscendC::ReduceType::SUM || TILECAST_ALLOWS(T, TILECAST_TYPES_PATTERN_EXTREMES),
      "on " TILECAST_PRODUCT
      ", a reduction by pattern " TILECAST_WORDS_FOR(TILECAST_TYPES_PATTERN_EXTREMES));
  constexpr uint32_t in_block = 32 / sizeof(T);
  const uint32_t pitch = is_padded ? (shape[1] + in_block - 1) / in_block * in_block : shape[1];
  reduce_axis({name, operation, type_of<T>(), dst.tilecast_place(), src.tilecast_place(), scratch,
               shape[0], shape[1], pitch, of_columns, reuses_source, true},
              site);
}

}  // namespace tilecast_sim

namespace AscendC {

template <class T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SumParams& params,
         TILECAST_HERE) {
  tilecast_sim::sum_rows(dst, src, nullptr, params, site);
}

template <class T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& tmp,
         const SumParams& params, TILECAST_HERE) {
  tilecast_sim::sum_rows(dst, src, &tmp.tilecast_place(), params, site);
}

#define TILECAST_BY_PATTERN(Name, operation)                                                       \
  template <class T, class pattern, bool isReuseSource = false>                                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* shape,           \
            bool srcInnerPad, TILECAST_HERE) {                                                     \
    tilecast_sim::reduce_by_pattern<ReduceType::operation, pattern, isReuseSource>(                \
        #Name, dst, src, nullptr, shape, srcInnerPad, site);                                       \
  }                                                                                                \
  template <class T, class pattern, bool isReuseSource = false>                                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& tmp, \
            const uint32_t* shape, bool srcInnerPad, TILECAST_HERE) {                              \
    tilecast_sim::reduce_by_pattern<ReduceType::operation, pattern, isReuseSource>(                \
        #Name, dst, src, &tmp.tilecast_place(), shape, srcInnerPad, site);                         \
  }
TILECAST_BY_PATTERN(ReduceSum, SUM)
TILECAST_BY_PATTERN(ReduceMax, MAX)
TILECAST_BY_PATTERN(ReduceMin, MIN)
#undef TILECAST_BY_PATTERN

}  // namespace AscendC
