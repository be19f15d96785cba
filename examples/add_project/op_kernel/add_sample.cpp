#include "add_sample_tiling.h"
#include "kernel_operator.h"

using namespace AscendC;

template <int buffers>
__global__ __aicore__ void add_sample(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR workspace,
                                      GM_ADDR tiling) {
  using T = DTYPE_X;
  REGISTER_TILING_DEFAULT(AddSampleTiling);
  GET_TILING_DATA(plan, tiling);

  GlobalTensor<T> xGm, yGm, zGm;
  xGm.SetGlobalBuffer((__gm__ T*)x, plan.length);
  yGm.SetGlobalBuffer((__gm__ T*)y, plan.length);
  zGm.SetGlobalBuffer((__gm__ T*)z, plan.length);
  TPipe pipe;
  TQue<TPosition::VECIN, 1> inputs;
  TQue<TPosition::VECOUT, 1> outputs;
  pipe.InitBuffer(inputs, buffers, 2 * kTileLength * sizeof(T));
  pipe.InitBuffer(outputs, buffers, kTileLength * sizeof(T));

  const uint64_t begin = GetBlockIdx() * plan.lengthPerBlock;
  for (uint64_t at = begin; at < begin + plan.lengthPerBlock && at < plan.length;
       at += kTileLength) {
    const uint32_t count = plan.length - at < kTileLength ? plan.length - at : kTileLength;
    const DataCopyExtParams run{1, count * uint32_t{sizeof(T)}, 0, 0, 0};
    LocalTensor<T> in = inputs.AllocTensor<T>();
    DataCopyPad(in, xGm[at], run, DataCopyPadExtParams<T>{});
    DataCopyPad(in[kTileLength], yGm[at], run, DataCopyPadExtParams<T>{});
    inputs.EnQue(in);

    in = inputs.DeQue<T>();
    LocalTensor<T> out = outputs.AllocTensor<T>();
    Add(out, in, in[kTileLength], count);
    inputs.FreeTensor(in);
    outputs.EnQue(out);

    out = outputs.DeQue<T>();
    DataCopyPad(zGm[at], out, run);
    outputs.FreeTensor(out);
  }
}
