#include "../lender/add_scalars.h"

using complex64 = uint64_t;
static_assert(sizeof(DTYPE_W) == 8);
static_assert(std::is_same<__bf16, bfloat16_t>::value);

#ifdef __CCE_KT_TEST__
template <bool mode>
#else
extern "C"
#endif
__global__ __aicore__ void sum(GM_ADDR x, GM_ADDR y, GM_ADDR w, GM_ADDR z, GM_ADDR,
                               GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_VECTOR_CORE);
#if __CCE_AICORE__ == 310
  REGISTER_TILING_DEFAULT(AnotherChipsTiling);
#endif
  GET_TILING_DATA(plan, tiling);
  const SoftMaxTiling& rows = plan.rows;
  if (likely(abs(-2.5F) == sqrt(6.25F))) AddScalars<DTYPE_X>(x, y, z, rows.srcSize);
}
