#include "kernel_operator.h"
#include "kernel_operator_list_tensor_intf.h"

#if ORIG_DTYPE_Y != DT_FLOAT || FORMAT_Y != FORMAT_ND || HIGH_PERFORMANCE != 1
#error "the column's macros are wrong"
#endif

extern "C" __global__ __aicore__ void scale(GM_ADDR xs, GM_ADDR shift, GM_ADDR bias, GM_ADDR y,
                                            GM_ADDR workspace, GM_ADDR tiling) {
  GET_TILING_DATA(plan, tiling);
  if (!TILING_KEY_IS(FIRST_KEY)) return;
  AscendC::ListTensorDesc list(xs);
  auto* sums = (__gm__ DTYPE_XS*)workspace;
  for (uint32_t i = 0; i < plan.length; ++i) {
    sums[i] = 0;
    for (uint32_t n = 0; n < list.GetSize(); ++n) sums[i] += list.GetDataPtr<DTYPE_XS>(n)[i];
    const float extra = bias != nullptr ? ((__gm__ DTYPE_BIAS*)bias)[i] : 0;
    ((__gm__ DTYPE_Y*)y)[i] = plan.factor * sums[i] + *(__gm__ DTYPE_SHIFT*)shift + extra;
  }
  AscendC::GlobalTensor<DTYPE_Y> result;
  result.SetGlobalBuffer((__gm__ DTYPE_Y*)y);
  AscendC::DataCacheCleanAndInvalid<DTYPE_Y, AscendC::CacheLine::ENTIRE_DATA_CACHE>(result);
  float by_factor[8] = {};
  by_factor[0] = by_factor[static_cast<int>(plan.factor)];
}

__aicore__ void FoundByItsArguments(const AscendC::LocalTensor<float>& x) {
  ReduceSum<float>(x, x, x, 8);
}

#include "lib/math/sin.h"
#include "op_kernel/platform_util.h"
static_assert(Ops::Base::GetUbBlockSize() == 32);

// A launch that is left over from a direct call, and no longer compiles.
template <int>
__global__ __aicore__ void unused(GM_ADDR) {}
void unused_do(void* stream) {
  unused<<<1, nullptr, stream>>>(nullptr);
  unused<1><<<1, nullptr, stream>>>(renamed_since);
  aclrtSynchronizeStream(stream);
}

#if __CCE_AICORE__ == 310
#include "arch35/scale_key.h"
REGISTER_TILING_DEFAULT(WideTiling);
#endif
