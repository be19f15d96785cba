// The kernel: one core's tiles, each copied in, computed and copied out.
//
// The scalar unit waits for none of these, so with two buffers in each queue the copies of one tile
// overlap the arithmetic of its neighbours.
#pragma once

#include "ascend/device/evaluate.h"
#include "ascend/device/expand.h"
#include "ascend/device/transfer.h"
#include "ascend/device/walk.h"

namespace tilecast {
namespace ascend {

template <bool Value>
struct Flag {};

template <int Bytes>
struct BitsOf {
  using Type = uint32_t;
};

template <>
struct BitsOf<2> {
  using Type = uint16_t;
};

template <class Formula, class Lanes>
class Kernel {
 public:
  TILECAST_DEVICE Kernel(AscendC::TPipe& pipe, const Tiling& tiling, GM_ADDR const* operands)
      : tiling_(tiling), operands_(operands), walk_(tiling) {
    pipe.InitBuffer(inputs_, kQueueBuffers, tiling.input_bytes);
    pipe.InitBuffer(outputs_, kQueueBuffers, tiling.output_bytes);
    pipe.InitBuffer(work_buffer_, tiling.work_bytes);
    work_ = work_buffer_.Get<uint8_t>();
  }

  TILECAST_DEVICE void run() {
    for (bool is_first = true; !walk_.is_done(); walk_.advance(), is_first = false) {
      const Reach reach = walk_.reach();
      copy_in(reach);
      if (is_first) make_tables();  // While the first tile is on its way.
      compute(reach);
      copy_out(reach);
    }
  }

 private:
  using Stored = typename Lanes::Stored;
  using Value = typename Lanes::Value;
  using Bits = typename BitsOf<sizeof(Value)>::Type;
  using Tensor = LocalTensor<Value>;
  static constexpr int32_t kTemporaries = larger(Shape<Formula>::kDepth, 1);
  static constexpr bool kNarrows = sizeof(Stored) != sizeof(Value) || Lanes::kHasPlanes;

  static TILECAST_DEVICE bool is_read(int32_t i) { return ((Formula::kReads >> i) & 1) != 0; }
  static TILECAST_DEVICE bool is_condition(int32_t i) {
    return ((Shape<Formula>::kConditions >> i) & 1) != 0;
  }
  static TILECAST_DEVICE bool is_scaled(int32_t i) {
    return ((Shape<Formula>::kScaled >> i) & 1) != 0;
  }

  template <class T>
  TILECAST_DEVICE GlobalTensor<T> in_gm(int32_t operand, const Transfer& transfer) const {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(operands_[operand]));
    if (transfer.bypasses_l2) tensor.SetL2CacheHint(AscendC::CacheMode::CACHE_MODE_DISABLE);
    return tensor;
  }

  TILECAST_DEVICE void make_tables() {
    lanes_.start(tiling_, work_);
    for (int32_t i = 0; i < kMaxInputs; ++i) {
      if (is_read(i)) prepare_to_expand<Bits>(tiling_, tiling_.inputs[i], work_);
    }
  }

  TILECAST_DEVICE void copy_in(const Reach& reach) {
    const Bytes staged = inputs_.AllocTensor<uint8_t>();
    for (int32_t i = 0; i < kMaxInputs; ++i) {
      const InputTiling& input = tiling_.inputs[i];
      if (!is_read(i) || !walk_.has_moved(input)) continue;
      Copies copies(input.transfer, reach);
      shortfalls_[i] = copies.shortfall();
      if (is_condition(i)) {
        copies.load(staged[input.staged_at], in_gm<uint8_t>(i + 1, input.transfer),
                    walk_.offset(i + 1));
      } else {
        copies.load(view<Stored>(staged, input.staged_at), in_gm<Stored>(i + 1, input.transfer),
                    walk_.offset(i + 1));
      }
    }
    inputs_.EnQue(staged);
  }

  TILECAST_DEVICE void compute(const Reach& reach) {
    Bytes staged = inputs_.DeQue<uint8_t>();
    Operands<Lanes> tiles;
    tiles.lanes = &lanes_;
    for (int32_t i = 0; i < kMaxInputs; ++i) {
      const InputTiling& input = tiling_.inputs[i];
      if (!is_read(i)) continue;
      if (walk_.has_moved(input)) prepare(i, staged[input.staged_at]);
      tiles.inputs[i] = input.is_resident ? view<Value>(work_, input.resident_at)
                                          : view<Value>(staged, input.staged_at);
    }
    const LocalTensor<Stored> out = outputs_.AllocTensor<Stored>();
    const uint32_t count = (reach.lines - 1) * tiling_.pitch + tiling_.row * reach.piece;
    tiles.count = Lanes::kHasPlanes ? 2 * tiling_.plane : count;
    for (int32_t i = 0; i < kTemporaries; ++i) {
      const int32_t place = kNarrows ? i : i - 1;
      tiles.temporaries[i] =
          place < 0 ? out.template ReinterpretCast<Value>()
                    : view<Value>(work_, tiling_.temporaries_at + place * tiling_.temporary_bytes);
    }
    const Tensor result = Evaluator<Formula>::evaluate(tiles);
    if (kNarrows || Shape<Formula>::kDepth == 0)
      lanes_.narrow(out, result, tiles.temporaries[0], count);
    outputs_.EnQue(out);
    inputs_.FreeTensor(staged);
  }

  TILECAST_DEVICE void copy_out(const Reach& reach) {
    LocalTensor<Stored> out = outputs_.DeQue<Stored>();
    Copies(tiling_.output, reach).store(in_gm<Stored>(0, tiling_.output), walk_.offset(0), out);
    outputs_.FreeTensor(out);
  }

  /// Widens, scales and broadcasts an input, in that order: each step then has the least to do.
  TILECAST_DEVICE void prepare(int32_t i, const Bytes& staged) {
    const InputTiling& input = tiling_.inputs[i];
    const Bytes compact = input.is_copied ? work_[input.copied_at] : staged;
    const Tensor values = view<Value>(compact, input.slack);
    if (is_condition(i)) {
      widen_condition(values, staged, input.staged, Flag<Shape<Formula>::kConditions != 0>());
    } else if (input.is_copied) {
      Lanes::widen(values, staged.ReinterpretCast<Stored>(), input.staged);
    }
    if (!Lanes::kHasPlanes) scale(values, i, Flag<Shape<Formula>::kScaled != 0>());
    const Bytes lines = work_[Lanes::kHasPlanes ? tiling_.temporaries_at : input.resident_at];
    expand(tiling_, input, view<Bits>(lines, 0), view<Bits>(compact, 0), shortfalls_[i], work_);
    split(input.expansion == Expansion::none ? values : view<Value>(lines, 0), i,
          Flag<Lanes::kHasPlanes>());
  }

  // Each of these is compiled only for the formulas that need it, since not all types have it.
  TILECAST_DEVICE void widen_condition(const Tensor& to, const Bytes& from, uint32_t count,
                                       Flag<true> /*needed*/) {
    widen_truths(to, from,
                 sizeof(Value) == 2 ? to.template ReinterpretCast<half>()
                                    : view<half>(work_, tiling_.halves_at),
                 count);
  }
  TILECAST_DEVICE void widen_condition(const Tensor& /*to*/, const Bytes& /*from*/,
                                       uint32_t /*count*/, Flag<false> /*needed*/) {}

  TILECAST_DEVICE void scale(const Tensor& values, int32_t i, Flag<true> /*needed*/) {
    if (!is_scaled(i)) return;
    lanes_.scale(values, tiling_.factors[Evaluator<Formula>::factor_of(i)],
                 tiling_.inputs[i].staged);
  }
  TILECAST_DEVICE void scale(const Tensor& /*values*/, int32_t /*i*/, Flag<false> /*needed*/) {}

  /// Arithmetic needs the planes, so these are scaled last.
  TILECAST_DEVICE void split(const Tensor& lines, int32_t i, Flag<true> /*needed*/) {
    const Tensor planes = view<Value>(work_, tiling_.inputs[i].resident_at);
    lanes_.split(planes, lines);
    scale(planes, i, Flag<Shape<Formula>::kScaled != 0>());
  }
  TILECAST_DEVICE void split(const Tensor& /*lines*/, int32_t /*i*/, Flag<false> /*needed*/) {}

  const Tiling& tiling_;
  GM_ADDR const* operands_;
  Walk walk_;
  Lanes lanes_;
  AscendC::TQue<AscendC::TPosition::VECIN, 1> inputs_;
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> outputs_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> work_buffer_;
  Bytes work_;
  uint32_t shortfalls_[kMaxInputs];
};

template <class Formula, class Lanes>
TILECAST_DEVICE void run_tiles(const Tiling& tiling, GM_ADDR const* operands) {
  AscendC::TPipe pipe;
  Kernel<Formula, Lanes>(pipe, tiling, operands).run();
}

}  // namespace ascend
}  // namespace tilecast
