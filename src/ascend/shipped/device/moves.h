// The instructions that broadcast and rearrange values in UB. They move bits, so they know elements
// only by their width.
#pragma once

#include "ascend/shipped/tiling.h"
#include "kernel_operator.h"

namespace tilecast {
namespace ascend {

__aicore__ inline uint32_t smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }

template <class Op, class T>
__aicore__ inline void run_sweep(const Sweep& it, const AscendC::LocalTensor<T>& to,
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
      Op::call(to[i], a[j], b[k], mask, static_cast<uint8_t>(it.repeats.count), Op::params(it));
      i += to_step;
      j += a_step;
      k += b_step;
    }
    to_at += it.outer.to;
    a_at += it.outer.a;
    b_at += it.outer.b;
  }
}

template <class Op, class Tensor>
__aicore__ inline void run_sweeps(const Sweeps& it, const Tensor& to, const Tensor& a,
                                  const Tensor& b) {
  run_sweep<Op>(it.main, to, a, b, 0);
  if (it.rest_at != 0) {
    run_sweep<Op>(it.rest, to, a, b, it.rest_at);
  }
}

/// A call with two sources, for a sweep.
template <class Op>
struct Strided : Op {
  static __aicore__ inline AscendC::BinaryRepeatParams params(const Sweep& it) {
    return AscendC::BinaryRepeatParams(it.blocks.to, it.blocks.a, it.blocks.b, it.repeats.to,
                                       it.repeats.a, it.repeats.b);
  }
};

struct CopyOp {
  static __aicore__ inline AscendC::CopyRepeatParams params(const Sweep& it) {
    return AscendC::CopyRepeatParams(it.blocks.to, it.blocks.a, it.repeats.to, it.repeats.a);
  }

  template <class Tensor, class... Rest>
  static __aicore__ inline void call(const Tensor& to, const Tensor& from, const Tensor& /*unused*/,
                                     const Rest&... rest) {
    AscendC::Copy(to, from, rest...);
  }
};

/// Makes a block of each element. The sweep's repeats are those of Brcb.
template <class T>
__aicore__ inline void spread(const Sweep& sweep, const AscendC::LocalTensor<T>& to,
                              const AscendC::LocalTensor<T>& from) {
  constexpr uint32_t kAtOnce = 254;  // An even number keeps the source aligned.
  for (uint32_t done = 0; done < sweep.repeats.count; done += kAtOnce) {
    AscendC::Brcb(to[done * kRepeatBlocks * kBlockBytes / sizeof(T)], from[done * kRepeatBlocks],
                  static_cast<uint8_t>(smaller(kAtOnce, sweep.repeats.count - done)),
                  AscendC::BrcbRepeatParams(1, kRepeatBlocks));
  }
}

/// Drops the padding from the end of each row. The sweep's first count is in elements.
template <class T>
__aicore__ inline void pack(const Sweep& sweep, const AscendC::LocalTensor<T>& to,
                            const AscendC::LocalTensor<T>& from) {
  constexpr uint8_t kEveryElement = 7;
  uint64_t kept = 0;
  AscendC::GatherMask(to, from, kEveryElement, true, sweep.blocks.count,
                      AscendC::GatherMaskParams(static_cast<uint8_t>(sweep.blocks.a),
                                                sweep.repeats.count, sweep.repeats.a, 0),
                      kept);
}

/// The 16 addresses of one side of a transposition, which has two strides.
template <bool InPairs>
__aicore__ inline void list_rows(uint64_t* list, uint64_t at, uint32_t step, uint32_t apart) {
  step *= kBlockBytes;
  apart *= kBlockBytes;
  constexpr int32_t kStep = InPairs ? 2 : 1;
  constexpr int32_t kApart = InPairs ? 1 : 8;
  for (int32_t i = 0; i < 8; ++i) {
    list[0] = at;
    list[kApart] = at + apart;
    list += kStep;
    at += step;
  }
}

template <class T>
__aicore__ inline void transpose_strip(const Sweep& it, uint64_t* to, uint64_t* from, bool is_low,
                                       bool is_right) {
  AscendC::TransDataTo5HD<T>(
      to, from,
      AscendC::TransDataTo5HDParams(is_low, is_right, static_cast<uint8_t>(it.repeats.count),
                                    it.repeats.to, it.repeats.a));
}

/// Transposes strips of squares. The sweep's blocks and its outer loop have the strides of the
/// lists. A square of bytes is done in four quarters.
template <class T>
__aicore__ inline void transpose(const Sweep& it, uint64_t to, uint64_t from) {
  uint64_t left[16], upper[16];
  for (uint32_t strip = it.inner.count; strip != 0; --strip) {
    list_rows<true>(left, to, it.blocks.to, it.outer.to);
    list_rows<false>(upper, from, it.blocks.a, it.outer.a);
    transpose_strip<T>(it, left, upper, false, false);
    if (sizeof(T) == 1) {
      uint64_t right[16], lower[16];
      list_rows<true>(right, to + 8 * kBlockBytes * it.blocks.to, it.blocks.to, it.outer.to);
      transpose_strip<T>(it, right, upper, false, true);
      list_rows<false>(lower, from + 16 * kBlockBytes * it.blocks.a, it.blocks.a, it.outer.a);
      transpose_strip<T>(it, left, lower, true, false);
      transpose_strip<T>(it, right, lower, true, true);
    }
    to += it.inner.to * kBlockBytes;
    from += it.inner.a * kBlockBytes;
  }
}

__aicore__ inline void run_move(const Move& move, const AscendC::LocalTensor<uint16_t>& to,
                                const AscendC::LocalTensor<uint16_t>& from) {
  const Sweep& sweep = move.sweeps.main;
  switch (move.kind) {
    case Move::Kind::copy:
      return run_sweeps<CopyOp>(move.sweeps, to, from, from);
    case Move::Kind::pack:
      return pack(sweep, to, from);
    case Move::Kind::spread:
      if (move.bytes == 2) return spread(sweep, to, from);
      return spread(sweep, to.ReinterpretCast<uint32_t>(), from.ReinterpretCast<uint32_t>());
    case Move::Kind::transpose:
      const auto to_at = (uint64_t)to.GetPhyAddr();
      const auto from_at = (uint64_t)from.GetPhyAddr();
      if (move.bytes == 1) return transpose<uint8_t>(sweep, to_at, from_at);
      if (move.bytes == 2) return transpose<uint16_t>(sweep, to_at, from_at);
      return transpose<uint32_t>(sweep, to_at, from_at);
  }
}

}  // namespace ascend
}  // namespace tilecast
