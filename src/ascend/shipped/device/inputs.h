// Brings each input's part of a tile into UB, and makes it a full tile in the computing type.
#pragma once

#include "ascend/shipped/device/evaluate.h"
#include "ascend/shipped/device/expand.h"
#include "ascend/shipped/device/transfer.h"
#include "ascend/shipped/device/walk.h"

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

/// Inputs that must be broadcast come first and in a queue of their own, so that the vector unit
/// works on them while the others are still on their way. For each tile, call `load`, `prepare` and
/// `release`.
template <class Formula, class Lanes>
class Inputs {
 public:
  TILECAST_DEVICE Inputs(const Tiling& tiling, const Walk& walk, const Lanes& lanes,
                         GM_ADDR const* addresses)
      : tiling_(tiling), walk_(walk), lanes_(lanes), addresses_(addresses) {}

  TILECAST_DEVICE void make_queues(AscendC::TPipe& pipe) {
    for (int32_t queue = 0; queue < kInputQueues; ++queue)
      pipe.InitBuffer(queues_[queue], kQueueBuffers, tiling_.input_bytes[queue]);
  }

  TILECAST_DEVICE void make_tables(const Bytes& work) {
    work_ = work;
    for (int32_t i = 0; i < kMaxInputs; ++i) {
      if (is_read(i)) prepare_to_expand<Bits>(tiling_, tiling_.inputs[i], work_);
    }
  }

  TILECAST_DEVICE void load(const Reach& reach) {
    for (int32_t queue = 0; queue < kInputQueues; ++queue) {
      if (!is_in_use(queue)) continue;
      const Bytes staged = queues_[queue].AllocTensor<uint8_t>();
      for (int32_t i = 0; i < kMaxInputs; ++i) {
        if (arrives_in(queue, i)) load(i, staged[tiling_.inputs[i].staged_at], reach);
      }
      queues_[queue].EnQue(staged);
    }
  }

  TILECAST_DEVICE void prepare(Operands<Lanes>& tiles) {
    for (int32_t queue = 0; queue < kInputQueues; ++queue) {
      if (!is_in_use(queue)) continue;
      staged_ = queues_[queue].DeQue<uint8_t>();
      for (int32_t i = 0; i < kMaxInputs; ++i) {
        if (arrives_in(queue, i)) prepare(i, staged_[tiling_.inputs[i].staged_at]);
      }
      if (queue == kEarlyQueue) queues_[queue].FreeTensor(staged_);
    }
    for (int32_t i = 0; i < kMaxInputs; ++i) {
      const InputTiling& input = tiling_.inputs[i];
      if (!is_read(i)) continue;
      tiles.inputs[i] = input.is_resident ? view<Value>(work_, input.resident_at)
                                          : view<Value>(staged_, input.staged_at);
    }
  }

  TILECAST_DEVICE void release() {
    if (is_in_use(kLateQueue)) queues_[kLateQueue].FreeTensor(staged_);
  }

 private:
  using Stored = typename Lanes::Stored;
  using Value = typename Lanes::Value;
  using Bits = typename BitsOf<sizeof(Value)>::Type;
  using Tensor = LocalTensor<Value>;

  static TILECAST_DEVICE bool is_read(int32_t i) { return ((Formula::kReads >> i) & 1) != 0; }
  static TILECAST_DEVICE bool is_condition(int32_t i) {
    return ((Shape<Formula>::kConditions >> i) & 1) != 0;
  }
  static TILECAST_DEVICE bool is_scaled(int32_t i) {
    return ((Shape<Formula>::kScaled >> i) & 1) != 0;
  }

  /// For the present tile.
  TILECAST_DEVICE bool arrives_in(int32_t queue, int32_t i) const {
    return is_read(i) && tiling_.inputs[i].queue == queue && walk_.has_moved(tiling_.inputs[i]);
  }

  TILECAST_DEVICE bool is_in_use(int32_t queue) const {
    for (int32_t i = 0; i < kMaxInputs; ++i) {
      if (arrives_in(queue, i)) return true;
    }
    return false;
  }

  TILECAST_DEVICE void load(int32_t i, const Bytes& staged, const Reach& reach) {
    Copies copies(tiling_.inputs[i].transfer, reach);
    shortfalls_[i] = copies.shortfall();
    if (is_condition(i)) {
      copies.load(staged, addresses_[i], walk_.offset(i + 1));
    } else {
      copies.load(view<Stored>(staged, 0), addresses_[i], walk_.offset(i + 1));
    }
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
  const Walk& walk_;
  const Lanes& lanes_;
  GM_ADDR const* addresses_;
  AscendC::TQue<AscendC::TPosition::VECIN, 1> queues_[kInputQueues];
  Bytes staged_;
  Bytes work_;
  uint32_t shortfalls_[kMaxInputs];
};

}  // namespace ascend
}  // namespace tilecast
