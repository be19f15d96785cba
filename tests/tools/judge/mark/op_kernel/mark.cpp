#include "kernel_operator.h"

extern "C" __global__ __aicore__ void mark(GM_ADDR x, GM_ADDR places,
#ifdef NAMED_OUTPUT
                                           GM_ADDR /*x again*/,
#endif
                                           GM_ADDR /*workspace*/, GM_ADDR tiling) {
  AscendC::GlobalTensor<int32_t> values;
  values.SetGlobalBuffer((__gm__ int32_t*)x);
  // The branch of another key reads the operator's struct, and must compile for this key too.
  if (!TILING_KEY_IS(1)) {
    GET_TILING_DATA(other, tiling);
    values.SetValue(0, other.first);
  }
  GET_TILING_DATA_WITH_STRUCT(MarkTiling, plan, tiling);
  for (int i = 0; i < 2; ++i) {
    const int32_t place = ((__gm__ int32_t*)places)[i];
    values.SetValue(place, plan.kept * values.GetValue(place) + plan.amounts[i]);
  }
  AscendC::DataCacheCleanAndInvalid<int32_t, AscendC::CacheLine::ENTIRE_DATA_CACHE>(values);
}
