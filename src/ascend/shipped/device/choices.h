// A comparison and its Select, as joins. They go through the same loops, so that each call of
// Select finds the bits of its own elements.
#pragma once

#include "ascend/shipped/device/sweeps.h"

namespace tilecast {
namespace ascend {

/// The bits of one call start at a block.
class Bits {
 public:
  __aicore__ inline explicit Bits(const AscendC::LocalTensor<uint8_t>& bits) : bits_(bits) {}

  template <class T>
  __aicore__ inline AscendC::LocalTensor<uint8_t> next(const Sweep& it) {
    const uint32_t at = at_;
    at_ += (it.repeats.count + sizeof(T) - 1) / sizeof(T) * kBlockBytes;
    return bits_[at];
  }

 private:
  const AscendC::LocalTensor<uint8_t>& bits_;
  uint32_t at_ = 0;
};

template <class T>
struct Comparing {
  using Tensor = AscendC::LocalTensor<T>;

  __aicore__ inline void run(const Tensor& /*to*/, const Tensor& a, const Tensor& /*b*/,
                             uint64_t mask, const Sweep& it) {
    AscendC::CompareScalar(bits.next<T>(it), a, number, relation, mask,
                           static_cast<uint8_t>(it.repeats.count),
                           AscendC::UnaryRepeatParams(1, it.blocks.a, 8, it.repeats.a));
  }

  Bits bits;
  T number;
  AscendC::CMPMODE relation;
};

template <class T, AscendC::SELMODE Mode>
struct Selecting {
  using Tensor = AscendC::LocalTensor<T>;

  __aicore__ inline void run(const Tensor& to, const Tensor& a, const Tensor& b, uint64_t mask,
                             const Sweep& it) {
    const auto repeats = static_cast<uint8_t>(it.repeats.count);
    if (Mode == AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE) {
      AscendC::Select(to, bits.next<T>(it), a, b, Mode, mask, repeats, strides_of(it));
    } else {
      AscendC::Select(to, bits.next<T>(it), a, number, Mode, mask, repeats, strides_of(it));
    }
  }

  Bits bits;
  T number;
};

template <class T>
__aicore__ inline void join_compare(const Sweeps& it, const AscendC::LocalTensor<uint8_t>& bits,
                                    const AscendC::LocalTensor<T>& a, T number,
                                    AscendC::CMPMODE relation) {
  run_sweeps(Comparing<T>{Bits(bits), number, relation}, it, a, a, a);
}

template <class T>
__aicore__ inline void join_select(const Sweeps& it, const AscendC::LocalTensor<T>& to,
                                   const AscendC::LocalTensor<uint8_t>& bits,
                                   const AscendC::LocalTensor<T>& yes,
                                   const AscendC::LocalTensor<T>& no) {
  using Op = Selecting<T, AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE>;
  run_sweeps(Op{Bits(bits), T()}, it, to, yes, no);
}

template <class T>
__aicore__ inline void join_select(const Sweeps& it, const AscendC::LocalTensor<T>& to,
                                   const AscendC::LocalTensor<uint8_t>& bits,
                                   const AscendC::LocalTensor<T>& yes, T no) {
  using Op = Selecting<T, AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE>;
  run_sweeps(Op{Bits(bits), no}, it, to, yes, to);
}

}  // namespace ascend
}  // namespace tilecast
