#include "kernel_operator.h"

extern "C" __global__ __aicore__ void mark(GM_ADDR x, GM_ADDR places,
#ifdef NAMED_OUTPUT
                                           GM_ADDR /*x again*/,
#endif
                                           GM_ADDR /*workspace*/, GM_ADDR tiling) {
  GET_TILING_DATA(plan, tiling);
  AscendC::GlobalTensor<int32_t> values;
  values.SetGlobalBuffer((__gm__ int32_t*)x);
  for (int i = 0; i < 2; ++i) {
    const int32_t place = ((__gm__ int32_t*)places)[i];
    values.SetValue(place, plan.kept * values.GetValue(place) + plan.amounts[i]);
  }
  AscendC::DataCacheCleanAndInvalid<int32_t, AscendC::CacheLine::ENTIRE_DATA_CACHE>(values);
}
