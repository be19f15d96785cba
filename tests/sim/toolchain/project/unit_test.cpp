// As the vendor's kernel unit tests: the key is chosen when the program runs.
#include "kernel_operator.h"
#include "tikicpulib.h"

__global__ __aicore__ void keyed(GM_ADDR out) {
  REGISTER_TILING_DEFAULT(int);
  KERNEL_TASK_TYPE(7, KERNEL_TYPE_AIV_ONLY);
  *out = TILING_KEY_IS(7) ? 1 : 2;
  AscendC::GlobalTensor<uint8_t> result;
  result.SetGlobalBuffer(out);
  AscendC::DataCacheCleanAndInvalid<uint8_t, AscendC::CacheLine::ENTIRE_DATA_CACHE>(result);
}

int main() {
  auto* out = static_cast<uint8_t*>(AscendC::GmAlloc(32));
  for (const int key : {7, 8}) {
    ICPU_SET_TILING_KEY(key);
    ICPU_RUN_KF(keyed, 1, out);
    std::printf("%d", *out);
  }
  AscendC::GmFree(out);
}
