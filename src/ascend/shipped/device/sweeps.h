// The loops around a vector call that broadcasts its sources by strides.
#pragma once

#include "ascend/shipped/tiling.h"
#include "kernel_operator.h"

namespace tilecast {
namespace ascend {

__aicore__ inline AscendC::BinaryRepeatParams strides_of(const Sweep& it) {
  return AscendC::BinaryRepeatParams(it.blocks.to, it.blocks.a, it.blocks.b, it.repeats.to,
                                     it.repeats.a, it.repeats.b);
}

template <class Op, class T>
__aicore__ inline void run_sweep(Op& op, const Sweep& it, const AscendC::LocalTensor<T>& to,
                                 const AscendC::LocalTensor<T>& a, const AscendC::LocalTensor<T>& b,
                                 uint32_t first_block) {
  constexpr uint32_t kInBlock = kBlockBytes / sizeof(T);
  const uint64_t mask = it.blocks.count * kInBlock;
  const uint32_t to_step = it.inner.to * kInBlock;
  const uint32_t a_step = it.inner.a * kInBlock;
  const uint32_t b_step = it.inner.b * kInBlock;
  uint32_t to_at = first_block * it.blocks.to;
  uint32_t a_at = first_block * it.blocks.a;
  uint32_t b_at = first_block * it.blocks.b;
  for (uint32_t outer = it.outer.count; outer != 0; --outer) {
    uint32_t i = to_at * kInBlock;
    uint32_t j = a_at * kInBlock;
    uint32_t k = b_at * kInBlock;
    for (uint32_t inner = it.inner.count; inner != 0; --inner) {
      op.run(to[i], a[j], b[k], mask, it);
      i += to_step;
      j += a_step;
      k += b_step;
    }
    to_at += it.outer.to;
    a_at += it.outer.a;
    b_at += it.outer.b;
  }
}

template <class Op, class T>
__aicore__ inline void run_sweeps(Op op, const Sweeps& it, const AscendC::LocalTensor<T>& to,
                                  const AscendC::LocalTensor<T>& a,
                                  const AscendC::LocalTensor<T>& b) {
  constexpr uint32_t kInBlock = kBlockBytes / sizeof(T);
  if (it.is_one_call) {
    op.run(to, a, b, it.main.blocks.count * kInBlock, it.main);
    return;
  }
  run_sweep(op, it.main, to, a, b, 0);
  if (it.rest_at != 0) {
    run_sweep(op, it.rest, to, a, b, it.rest_at);
  }
}

/// A call with two sources, for a sweep.
template <class Op>
struct Strided {
  template <class Tensor>
  __aicore__ inline void run(const Tensor& to, const Tensor& a, const Tensor& b, uint64_t mask,
                             const Sweep& it) {
    Op::call(to, a, b, mask, static_cast<uint8_t>(it.repeats.count), strides_of(it));
  }
};

}  // namespace ascend
}  // namespace tilecast
