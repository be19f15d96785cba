#include "atvoss/elewise/walk.h"
#include "kernel_operator.h"

static_assert(__NPU_ARCH__ == 3510);
static_assert(!tilecast_sim::kLaunchWithAutoSync);

extern "C" __global__ __aicore__ void plus(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR workspace,
                                           GM_ADDR tiling) {
  if (workspace == nullptr) return;  // Not even if the tiling function asks for none.
  GET_TILING_DATA_WITH_STRUCT(Walk, walk, tiling);
  AscendC::TPipe pipe;
  AscendC::TBuf<> all;
  pipe.InitBuffer(all, 250 * 1024);  // This fits only with the memory that an option releases.
  for (int64_t i = 0; i < walk.count; ++i)
    ((__gm__ float*)z)[i] = ((__gm__ float*)x)[i * walk.step] + SIGN * ((__gm__ float*)y)[i];
#ifdef HALVES_Y
  for (int64_t i = 0; i < walk.count; ++i) ((__gm__ float*)y)[i] *= 0.5F;
#endif
}
