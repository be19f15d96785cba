// The greatest or least elements of each row.
#pragma once

#include "tilecast_sim/row_functions.h"

namespace AscendC {

struct TopKInfo {
  int32_t outter = 1;
  int32_t inner;
  int32_t n;
};

}  // namespace AscendC

namespace tilecast_sim {

struct TopKCall {
  Type type;
  Local values;
  Local indexes;
  Local src;
  const Local* src_indexes;  ///< Without it, they count from 0 in each row.
  const Local* finished;     ///< May be null.
  const Local* scratch;
  int32_t k;
  AscendC::TopKInfo shape;
  bool is_small;
  bool is_largest;
};

void top_k(const TopKCall& it, Site site);

}  // namespace tilecast_sim

namespace AscendC {

#define TILECAST_TOP_K(scratch, ...)                                                              \
  template <class T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false, \
            TopKMode mode = TopKMode::TOPK_NORMAL>                                                \
  void TopK(const LocalTensor<T>& dstValue, const LocalTensor<int32_t>& dstIndex,                 \
            const LocalTensor<T>& src, const LocalTensor<int32_t>& srcIndex,                      \
            const LocalTensor<bool>& finish, __VA_ARGS__ int32_t k, const TopkTiling&,            \
            const TopKInfo& info, bool isLargest = true, TILECAST_HERE) {                         \
    constexpr bool is_small = mode == TopKMode::TOPK_NSMALL;                                      \
    tilecast_sim::top_k(                                                                          \
        {tilecast_sim::row_type<T>(), dstValue.tilecast_place(), dstIndex.tilecast_place(),       \
         src.tilecast_place(), isInitIndex ? &srcIndex.tilecast_place() : nullptr,                \
         isHasfinish && !is_small ? &finish.tilecast_place() : nullptr, scratch, k, info,         \
         is_small, isLargest},                                                                    \
        site);                                                                                    \
  }
TILECAST_TOP_K(nullptr, )
TILECAST_TOP_K(&tmp.tilecast_place(), const LocalTensor<uint8_t>& tmp, )
#undef TILECAST_TOP_K

}  // namespace AscendC
