// Sums, maxima and minima: of a tensor, of each repeat, of each block and of each pair.
#pragma once

#include "tilecast_sim/lanes.h"

namespace AscendC {

enum class ReduceType { NONE = -1, SUM, MAX, MIN };
enum class ReduceOrder : uint8_t {
  ORDER_VALUE_INDEX,
  ORDER_INDEX_VALUE,
  ORDER_ONLY_VALUE,
  ORDER_ONLY_INDEX
};

}  // namespace AscendC

namespace tilecast_sim {

struct Reduction {
  const char* name;
  AscendC::ReduceType operation;
  Type type;
  Local dst;
  Local src;
  Lanes lanes;
  int32_t block_stride;
  int32_t repeat_stride;
  AscendC::ReduceOrder order;
};

/// The lanes that make one result.
enum class Group : uint8_t { repeat, block, pair };

void reduce_groups(const Reduction& reduction, Group group, int32_t dst_stride, Site site);
void reduce_all(const Reduction& reduction, const Local& work, Site site);
uint64_t last_sum(Site site);
/// The index is in the high 32 bits.
uint64_t last_extreme(Site site);

template <AscendC::ReduceType operation, class T, class U>
Reduction reduction_of(const char* name, const AscendC::LocalTensor<T>& dst,
                       const AscendC::LocalTensor<U>& src, const Lanes& lanes, int32_t block_stride,
                       int32_t repeat_stride,
                       AscendC::ReduceOrder order = AscendC::ReduceOrder::ORDER_ONLY_VALUE) {
  static_assert(TILECAST_ALLOWS(T, TILECAST_TYPES_REDUCTIONS) && std::is_same<T, U>::value,
                "on " TILECAST_PRODUCT ", reductions " TILECAST_WORDS_FOR(
                    TILECAST_TYPES_REDUCTIONS) ", from the same type");
  static_assert(operation != AscendC::ReduceType::NONE, "a reduction is SUM, MAX or MIN");
  if (operation == AscendC::ReduceType::SUM) order = AscendC::ReduceOrder::ORDER_ONLY_VALUE;
  return {
      name,         operation,     type_of<T>(), dst.tilecast_place(), src.tilecast_place(), lanes,
      block_stride, repeat_stride, order};
}

template <class T>
T from_register(uint64_t bits) {
  TILECAST_TAKES(T, "reductions", TILECAST_TYPES_REDUCTIONS);
  return __builtin_bit_cast(
      T, static_cast<std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>>(bits));
}

}  // namespace tilecast_sim

namespace AscendC {

#define TILECAST_STRIDES int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride
#define TILECAST_REDUCE(Name, operation, group, order)                                             \
  tilecast_sim::reduce_groups(                                                                     \
      tilecast_sim::reduction_of<operation>(#Name, dst, src, mask.repeated(repeatTime, isSetMask), \
                                            srcBlkStride, srcRepStride, order),                    \
      tilecast_sim::Group::group, dstRepStride, site)

template <ReduceType type, class T, class U, bool isSetMask = true>
void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, tilecast_sim::Mask mask,
                  int32_t repeatTime, TILECAST_STRIDES,
                  ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, TILECAST_HERE) {
  TILECAST_REDUCE(ReduceRepeat, type, repeat, order);
}

template <ReduceType type, class T, class U, bool isSetMask = true>
void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<U>& src, tilecast_sim::Mask mask,
                     int32_t repeatTime, TILECAST_STRIDES, TILECAST_HERE) {
  TILECAST_REDUCE(ReduceDataBlock, type, block, ReduceOrder::ORDER_ONLY_VALUE);
}

template <ReduceType type, class T, class U, bool isSetMask = true>
void ReducePairElem(const LocalTensor<T>& dst, const LocalTensor<U>& src, tilecast_sim::Mask mask,
                    int32_t repeatTime, TILECAST_STRIDES, TILECAST_HERE) {
  static_assert(type == ReduceType::SUM, "ReducePairElem can only sum");
  TILECAST_REDUCE(ReducePairElem, type, pair, ReduceOrder::ORDER_ONLY_VALUE);
}

template <class T, bool isSetMask = true>
void WholeReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, tilecast_sim::Mask mask,
                    int32_t repeatTime, TILECAST_STRIDES, TILECAST_HERE) {
  TILECAST_REDUCE(WholeReduceSum, ReduceType::SUM, repeat, ReduceOrder::ORDER_ONLY_VALUE);
}

/// A repeat has one result, so the card has no use for its block stride either.
template <class T, bool isSetMask = true>
void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime,
                     tilecast_sim::Mask mask, int32_t /*dstBlkStride*/, int32_t srcBlkStride,
                     int32_t dstRepStride, int32_t srcRepStride, TILECAST_HERE) {
  TILECAST_REDUCE(RepeatReduceSum, ReduceType::SUM, repeat, ReduceOrder::ORDER_ONLY_VALUE);
}

#define TILECAST_PARTS(Name, operation, group)                                          \
  template <class T, bool isSetMask = true>                                             \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime,   \
            tilecast_sim::Mask mask, TILECAST_STRIDES, TILECAST_HERE) {                 \
    TILECAST_REDUCE(Name, ReduceType::operation, group, ReduceOrder::ORDER_ONLY_VALUE); \
  }
TILECAST_PARTS(BlockReduceSum, SUM, block)
TILECAST_PARTS(BlockReduceMax, MAX, block)
TILECAST_PARTS(BlockReduceMin, MIN, block)
TILECAST_PARTS(PairReduceSum, SUM, pair)

#define TILECAST_EXTREME(Name, operation)                                                         \
  template <class T, bool isSetMask = true>                                                       \
  void Whole##Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, tilecast_sim::Mask mask, \
                   int32_t repeatTime, TILECAST_STRIDES,                                          \
                   ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, TILECAST_HERE) {           \
    TILECAST_REDUCE(Whole##Name, ReduceType::operation, repeat, order);                           \
  }                                                                                               \
  template <class T>                                                                              \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work,     \
            tilecast_sim::Mask mask, int32_t repeatTime, int32_t srcRepStride,                    \
            bool calIndex = false, TILECAST_HERE) {                                               \
    tilecast_sim::reduce_all(                                                                     \
        tilecast_sim::reduction_of<ReduceType::operation>(                                        \
            #Name, dst, src, mask.repeated(repeatTime), 1, srcRepStride,                          \
            calIndex ? ReduceOrder::ORDER_VALUE_INDEX : ReduceOrder::ORDER_ONLY_VALUE),           \
        work.tilecast_place(), site);                                                             \
  }                                                                                               \
  template <class T>                                                                              \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work,     \
            int32_t count, bool calIndex = false, TILECAST_HERE) {                                \
    tilecast_sim::reduce_all(                                                                     \
        tilecast_sim::reduction_of<ReduceType::operation>(                                        \
            #Name, dst, src, tilecast_sim::counted(count), 1, 8,                                  \
            calIndex ? ReduceOrder::ORDER_VALUE_INDEX : ReduceOrder::ORDER_ONLY_VALUE),           \
        work.tilecast_place(), site);                                                             \
  }
TILECAST_EXTREME(ReduceMax, MAX)
TILECAST_EXTREME(ReduceMin, MIN)

#undef TILECAST_EXTREME
#undef TILECAST_PARTS
#undef TILECAST_REDUCE
#undef TILECAST_STRIDES

template <class T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work,
               tilecast_sim::Mask mask, int32_t repeatTime, int32_t srcRepStride, TILECAST_HERE) {
  tilecast_sim::reduce_all(tilecast_sim::reduction_of<ReduceType::SUM>(
                               "ReduceSum", dst, src, mask.repeated(repeatTime), 1, srcRepStride),
                           work.tilecast_place(), site);
}

template <class T, bool isSetMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work,
               int32_t count, TILECAST_HERE) {
  tilecast_sim::reduce_all(
      tilecast_sim::reduction_of<ReduceType::SUM>("ReduceSum", dst, src,
                                                  tilecast_sim::counted(count, isSetMask), 1, 8),
      work.tilecast_place(), site);
}

#define TILECAST_LAST_RESULTS(Sum, Extreme)                                                        \
  template <class T>                                                                               \
  T Sum(TILECAST_HERE) {                                                                           \
    return tilecast_sim::from_register<T>(tilecast_sim::last_sum(site));                           \
  }                                                                                                \
  inline int64_t Sum(TILECAST_HERE) { return static_cast<int64_t>(tilecast_sim::last_sum(site)); } \
  template <class T>                                                                               \
  void Extreme(T& value, T& index, TILECAST_HERE) {                                                \
    const uint64_t both = tilecast_sim::last_extreme(site);                                        \
    value = tilecast_sim::from_register<T>(both);                                                  \
    index = tilecast_sim::from_register<T>(both >> 32);                                            \
  }                                                                                                \
  template <class T>                                                                               \
  void Extreme(T& /*value*/) {                                                                     \
    static_assert(tilecast_sim::never<T>(),                                                        \
                  "on " TILECAST_PRODUCT ", " #Extreme " takes a value and an index");             \
  }
TILECAST_LAST_RESULTS(GetAccVal, GetReduceMaxMinCount)
TILECAST_LAST_RESULTS(GetReduceRepeatSumSpr, GetReduceRepeatMaxMinSpr)
#undef TILECAST_LAST_RESULTS

}  // namespace AscendC
