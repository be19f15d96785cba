// The instructions that broadcast and rearrange values in UB. They move bits, so they know elements
// only by their width.
#pragma once

#include "ascend/shipped/tiling.h"
#include "kernel_operator.h"

namespace tilecast {
namespace ascend {

__aicore__ inline uint32_t smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }

/// Where the result and the two sources of a sweep are, in blocks.
struct Cursor {
  uint32_t to, a, b;

  __aicore__ inline void step(const Sweep::Loop& loop, uint32_t times) {
    to += times * loop.to;
    a += times * loop.a;
    b += times * loop.b;
  }
};

/// Calls `Op` for one turn of the sweep's outer loops.
template <class Op, class T, class Params>
__aicore__ inline void sweep_rows(const Sweep& sweep, Cursor at, const AscendC::LocalTensor<T>& to,
                                  const AscendC::LocalTensor<T>& a,
                                  const AscendC::LocalTensor<T>& b, const Params& params) {
  constexpr uint32_t kInBlock = kBlockBytes / sizeof(T);
  const bool is_along = sweep.repeats.count == 0;
  for (uint32_t left = sweep.blocks.count; left != 0;) {
    const uint32_t width = smaller(left, kRepeatBlocks);
    uint32_t repeats = is_along ? left / width : sweep.repeats.count;
    const uint32_t covered = is_along ? repeats * width : width;
    for (Cursor here = at;; repeats -= kMostRepeats) {
      Op::call(to[here.to * kInBlock], a[here.a * kInBlock], b[here.b * kInBlock],
               uint64_t{width * kInBlock}, static_cast<uint8_t>(smaller(repeats, kMostRepeats)),
               params);
      if (repeats <= kMostRepeats) break;
      here.step(sweep.repeats, kMostRepeats);
    }
    left -= covered;
    at.step(sweep.blocks, covered);
  }
}

/// `params` has the strides of the sweep's blocks and repeats.
template <class Op, class T, class Params>
__aicore__ inline void run_sweep(const Sweep& sweep, const AscendC::LocalTensor<T>& to,
                                 const AscendC::LocalTensor<T>& a, const AscendC::LocalTensor<T>& b,
                                 const Params& params) {
  Cursor outer = {0, 0, 0};
  for (uint32_t i = 0; i < sweep.outer.count; ++i, outer.step(sweep.outer, 1)) {
    Cursor inner = outer;
    for (uint32_t j = 0; j < sweep.inner.count; ++j, inner.step(sweep.inner, 1))
      sweep_rows<Op>(sweep, inner, to, a, b, params);
  }
}

struct CopyOp {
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

/// Transposes a strip of squares. The lists are made in pairs: the sweep's blocks have the strides
/// from pair to pair, and its outer loop has those within a pair.
template <class T>
__aicore__ inline void transpose_strip(const Sweep& sweep, uint64_t to, uint64_t from,
                                       const AscendC::TransDataTo5HDParams& params) {
  const uint32_t to_step = sweep.blocks.to * kBlockBytes;
  const uint32_t from_step = sweep.blocks.a * kBlockBytes;
  const uint32_t to_pair = sweep.outer.to * kBlockBytes;
  const uint32_t from_pair = sweep.outer.a * kBlockBytes;
  uint64_t results[16];
  uint64_t sources[16];
  for (int32_t i = 0; i < 8; ++i, to += to_step, from += from_step) {
    results[2 * i] = to;
    results[2 * i + 1] = to + to_pair;
    sources[i] = from;
    sources[i + 8] = from + from_pair;
  }
  AscendC::TransDataTo5HD<T>(results, sources, params);
}

/// `to` and `from` are addresses. A square of bytes is done in four quarters.
template <class T>
__aicore__ inline void transpose(const Sweep& sweep, uint64_t to, uint64_t from) {
  constexpr uint32_t kHalves = sizeof(T) == 1 ? 2 : 1;
  Cursor strip = {0, 0, 0};
  for (uint32_t i = 0; i < sweep.inner.count; ++i, strip.step(sweep.inner, 1)) {
    for (uint32_t done = 0; done < sweep.repeats.count; done += kMostRepeats) {
      const auto repeats = static_cast<uint8_t>(smaller(kMostRepeats, sweep.repeats.count - done));
      // The card adds the strides even before a lone repeat.
      const uint16_t to_stride = repeats > 1 ? sweep.repeats.to : 0;
      const uint16_t from_stride = repeats > 1 ? sweep.repeats.a : 0;
      Cursor at = strip;
      at.step(sweep.repeats, done);
      for (uint32_t quarter = 0; quarter < kHalves * kHalves; ++quarter) {
        const uint32_t low = quarter % 2;
        const uint32_t right = quarter / 2;
        transpose_strip<T>(
            sweep, to + (at.to + right * 8 * sweep.blocks.to) * kBlockBytes,
            from + (at.a + low * 16 * sweep.blocks.a) * kBlockBytes,
            AscendC::TransDataTo5HDParams(low != 0, right != 0, repeats, to_stride, from_stride));
      }
    }
  }
}

__aicore__ inline void run_move(const Move& move, const AscendC::LocalTensor<uint16_t>& to,
                                const AscendC::LocalTensor<uint16_t>& from) {
  const Sweep& sweep = move.sweep;
  if (move.kind == Move::Kind::copy) {
    run_sweep<CopyOp>(sweep, to, from, from,
                      AscendC::CopyRepeatParams(sweep.blocks.to, sweep.blocks.a, sweep.repeats.to,
                                                sweep.repeats.a));
  } else if (move.kind == Move::Kind::transpose) {
    const auto to_at = (uint64_t)to.GetPhyAddr();
    const auto from_at = (uint64_t)from.GetPhyAddr();
    if (move.bytes == 1) transpose<uint8_t>(sweep, to_at, from_at);
    if (move.bytes == 2) transpose<uint16_t>(sweep, to_at, from_at);
    if (move.bytes == 4) transpose<uint32_t>(sweep, to_at, from_at);
  } else if (move.kind == Move::Kind::pack) {
    pack(sweep, to, from);
  } else if (move.bytes == 2) {
    spread(sweep, to, from);
  } else {
    spread(sweep, to.ReinterpretCast<uint32_t>(), from.ReinterpretCast<uint32_t>());
  }
}

}  // namespace ascend
}  // namespace tilecast
