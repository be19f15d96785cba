// Sorting, from the highest score down. A sorted list has 8 bytes for each score and its index.
#pragma once

#include "tilecast_sim/tensor.h"

namespace AscendC {

constexpr int32_t MRG_SORT_ELEMENT_LEN = 4;

struct MrgSort4Info {
  MrgSort4Info() = default;
  MrgSort4Info(const uint16_t* lengths, bool suspends, uint16_t valid, uint16_t repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(suspends),
        validBit(valid),
        repeatTimes(static_cast<uint8_t>(repeats)) {}

  uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
  bool ifExhaustedSuspension = false;  ///< Stop when a list runs out.
  uint16_t validBit = 0;               ///< A bit for each list in use: 3, 7 or 15.
  uint8_t repeatTimes = 1;
};

template <class T>
struct MrgSortSrcList {
  MrgSortSrcList() = default;
  MrgSortSrcList(const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<T>& c,
                 const LocalTensor<T>& d)
      : src1(a), src2(b), src3(c), src4(d) {}

  LocalTensor<T> src1, src2, src3, src4;
};

}  // namespace AscendC

namespace tilecast_sim {

/// With `scratch`, all the repeats make one list. Otherwise each makes a list of 32.
void sort_scores(const char* name, Type type, const Local& dst, const Local& scores,
                 const Local& indexes, const Local* scratch, int32_t repeats, Site site);
/// `taken`, unless null, gets how many came from each of the four lists.
void merge_lists(Type type, const Local& dst, const Local* lists, const AscendC::MrgSort4Info& info,
                 int32_t repeats, uint32_t* taken, Site site);
void split_list(Type type, const Local& scores, const Local& indexes, const Local& list,
                int32_t repeats, Site site);

template <class T>
constexpr Type score_type() {
  TILECAST_TAKES(T, "sorting", TILECAST_TYPES_SORTS);
  return type_of<T>();
}

template <class T>
void merge_lists(const AscendC::LocalTensor<T>& dst, const AscendC::MrgSortSrcList<T>& src,
                 const AscendC::MrgSort4Info& info, int32_t repeats, uint32_t* taken, Site site) {
  const Local lists[] = {src.src1.tilecast_place(), src.src2.tilecast_place(),
                         src.src3.tilecast_place(), src.src4.tilecast_place()};
  merge_lists(score_type<T>(), dst.tilecast_place(), lists, info, repeats, taken, site);
}

}  // namespace tilecast_sim

namespace AscendC {

template <class T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& scores,
            const LocalTensor<uint32_t>& indexes, int32_t repeatTime, TILECAST_HERE) {
  tilecast_sim::sort_scores("Sort32", tilecast_sim::score_type<T>(), dst.tilecast_place(),
                            scores.tilecast_place(), indexes.tilecast_place(), nullptr, repeatTime,
                            site);
}

template <class T, bool isFullSort>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& scores,
          const LocalTensor<uint32_t>& indexes, LocalTensor<T>& tmp, int32_t repeatTime,
          TILECAST_HERE) {
  tilecast_sim::sort_scores("Sort", tilecast_sim::score_type<T>(), dst.tilecast_place(),
                            scores.tilecast_place(), indexes.tilecast_place(),
                            isFullSort ? &tmp.tilecast_place() : nullptr, repeatTime, site);
}

template <class T>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params,
             TILECAST_HERE) {
  tilecast_sim::merge_lists(dst, src, params, params.repeatTimes, nullptr, site);
}

template <class T, bool isExhaustedSuspension = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const uint16_t* lengths,
             uint32_t* sortedNum, uint16_t validBit, int32_t repeatTime, TILECAST_HERE) {
  tilecast_sim::merge_lists(dst, src, {lengths, isExhaustedSuspension, validBit, 1}, repeatTime,
                            isExhaustedSuspension ? sortedNum : nullptr, site);
}

/// Only older chips need their scores repacked.
template <class T>
void Concat(LocalTensor<T>& concat, const LocalTensor<T>& src, const LocalTensor<T>& /*tmp*/,
            int32_t /*repeatTime*/) {
  concat = src;
}

template <class T>
void Extract(const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indexes,
             const LocalTensor<T>& sorted, int32_t repeatTime, TILECAST_HERE) {
  tilecast_sim::split_list(tilecast_sim::score_type<T>(), scores.tilecast_place(),
                           indexes.tilecast_place(), sorted.tilecast_place(), repeatTime, site);
}

/// These two count elements of T.
template <class T>
constexpr uint32_t GetSortLen(uint32_t count) {
  return count * (8 / sizeof(T));
}

template <class T>
constexpr uint32_t GetSortOffset(uint32_t position) {
  return GetSortLen<T>(position);
}

}  // namespace AscendC
