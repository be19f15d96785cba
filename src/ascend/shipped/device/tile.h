// One core's tiles, each loaded, computed and stored. A tile is loaded before the one ahead of it
// is computed, so the three pipes overlap. It orders its own calls, and needs no auto-sync.
#pragma once

#include "ascend/shipped/device/moves.h"

namespace tilecast {
namespace ascend {

template <class Tiling>
class Tile {
 public:
  __aicore__ inline Tile(AscendC::TPipe& pipe, const Tiling& tiling, GM_ADDR const* operands)
      : tiling_(tiling), outline_(tiling.outline), operands_(operands) {
    pipe.InitBuffer(buffer_, outline_.ub_bytes);
    ub_ = buffer_.Get<uint8_t>();
    const auto core = static_cast<uint32_t>(AscendC::GetBlockIdx());
    tiles_ = outline_.shares.least;
    uint32_t turns = tiles_ * core;
    for (uint32_t i = 0; i < kExtraTiles && outline_.shares.takers[i] != 0; ++i) {
      tiles_ += core < outline_.shares.takers[i] ? 1 : 0;
      turns += smaller(core, outline_.shares.takers[i]);
    }
    for (uint32_t wheel = 0; wheel < outline_.wheels; ++wheel) {
      const uint32_t rounds = turns / outline_.steps[wheel];
      positions_[wheel] = turns % outline_.steps[wheel];
      jump(wheel, turns - rounds);
      turns = rounds;
    }
    if (outline_.clears_ub) {
      AscendC::Duplicate(ub_.ReinterpretCast<uint32_t>(), 0U, outline_.ub_bytes / 4);
      hand_over<AscendC::HardEvent::V_MTE2>();
    }
    load(0);
  }

  /// Goes to the next tile, if there is one.
  __aicore__ inline bool next() {
    if (index_ == tiles_) return false;
    now_ = ahead_;
    move_ = 0;
    if (index_ + 1 < tiles_) {
      for (ahead_.wheel = 0; is_at_end(ahead_.wheel); ++ahead_.wheel) positions_[ahead_.wheel] = 0;
      ++positions_[ahead_.wheel];
      jump(ahead_.wheel, 1);
      load(index_ + 1);
    }
    AscendC::WaitFlag<AscendC::HardEvent::MTE2_V>(turn_of(index_));
    return true;
  }

  /// Brings the stage's edges into its shape. False if its results have not changed.
  __aicore__ inline bool begin(uint32_t index) {
    if (index == outline_.first_writer && index_ >= outline_.output_buffers)
      AscendC::WaitFlag<AscendC::HardEvent::MTE3_V>(turn_of(index_ - outline_.output_buffers));
    const Stage& stage = tiling_.stages[index];
    for (; move_ < stage.moves_end; ++move_) {
      const Move& move = tiling_.moves[move_];
      if (start(move.step)) {
        run_move(move, at<uint16_t>(move.to), at<uint16_t>(move.from), transposer_, now_.turns);
      }
    }
    count_ = stage.count;
    return start(stage.step);
  }

  __aicore__ inline uint32_t count() const { return count_; }

  template <class T>
  __aicore__ inline AscendC::LocalTensor<T> slot(int32_t index) const {
    return at<T>(tiling_.slots[index]);
  }

  template <class T>
  __aicore__ inline AscendC::LocalTensor<T> edge(int32_t index) const {
    return at<T>(tiling_.edges[index]);
  }

  template <class T>
  __aicore__ inline T uniform(int32_t word) const {
    const union {
      uint32_t bits;
      T value;
    } it = {tiling_.uniform_words[word]};
    return it.value;
  }

  template <class Op, class T>
  __aicore__ inline void join(int32_t index, const AscendC::LocalTensor<T>& to,
                              const AscendC::LocalTensor<T>& a,
                              const AscendC::LocalTensor<T>& b) const {
    run_sweeps(Strided<Op>(), sweeps(index), to, a, b);
  }

  __aicore__ inline const Sweeps& sweeps(int32_t join) const { return tiling_.joins[join]; }

  __aicore__ inline void store() {
    begin(outline_.stages);
    if (index_ + 2 < tiles_) AscendC::SetFlag<AscendC::HardEvent::V_MTE2>(turn_of(index_));
    hand_over<AscendC::HardEvent::V_MTE3>();
    for (uint32_t i = 0; i < outline_.outputs; ++i) {
      // The offsets are those of the next tile, if there is one.
      transfer<false>(i, offsets_[i] - (index_ + 1 < tiles_ ? tiling_.jumps[ahead_.wheel][i] : 0),
                      now_);
    }
    if (index_ + outline_.output_buffers < tiles_)
      AscendC::SetFlag<AscendC::HardEvent::MTE3_V>(turn_of(index_));
    ++index_;
  }

 private:
  struct State {
    uint32_t wheel;   ///< The outermost that turned to reach the tile.
    uint32_t turns;   ///< For each operand, which of its buffers is in use.
    uint32_t extent;  ///< Which of a Transfer's.
  };

  static __aicore__ inline event_t turn_of(uint32_t tile) { return static_cast<event_t>(tile % 2); }

  template <AscendC::HardEvent Event>
  static __aicore__ inline void hand_over() {
    AscendC::SetFlag<Event>(turn_of(0));
    AscendC::WaitFlag<Event>(turn_of(0));
  }

  __aicore__ inline bool is_at_end(uint32_t wheel) const {
    return wheel < outline_.wheels && positions_[wheel] + 1 == outline_.steps[wheel];
  }

  __aicore__ inline void jump(uint32_t wheel, uint32_t times) {
    const int64_t* jumps = tiling_.jumps[wheel];
    for (uint32_t i = 0; i < outline_.operands; ++i) offsets_[i] += times * jumps[i];
  }

  /// False if the step is not due.
  __aicore__ inline bool start(const Step& step) {
    if (now_.wheel < step.wheel) return false;
    if ((running_ & outline_.rivals[step.number]) != 0) {
      AscendC::PipeBarrier<PIPE_V>();
      running_ = 0;
    }
    running_ |= 1U << step.number;
    return true;
  }

  static __aicore__ inline uint32_t byte_of(const Place& place, const State& state) {
    return ((state.turns & place.operand) != 0 ? place.second : place.first) * kBlockBytes;
  }

  template <class T>
  __aicore__ inline AscendC::LocalTensor<T> at(const Place& place) const {
    return ub_[byte_of(place, now_)].template ReinterpretCast<T>();
  }

  __aicore__ inline void load(uint32_t tile) {
    const uint32_t due = outline_.due[ahead_.wheel];
    ahead_.turns ^= due;
    ahead_.extent =
        (is_at_end(outline_.cut_wheels[0]) ? 1 : 0) + (is_at_end(outline_.cut_wheels[1]) ? 2 : 0);
    if (tile >= 2) AscendC::WaitFlag<AscendC::HardEvent::V_MTE2>(turn_of(tile));
    for (uint32_t input = outline_.outputs; input < outline_.operands; ++input) {
      if (((due >> input) & 1) != 0) transfer<true>(input, offsets_[input], ahead_);
    }
    AscendC::SetFlag<AscendC::HardEvent::MTE2_V>(turn_of(tile));
  }

  template <bool IsLoad>
  __aicore__ inline void transfer(uint32_t operand, int64_t in_gm, const State& state) const {
    const Transfer& it = tiling_.transfers[operand];
    const Transfer::Extent& extent = it.extents[state.extent];
    AscendC::GlobalTensor<uint8_t> gm;
    gm.SetGlobalBuffer(operands_[operand]);
    if (it.bypasses_l2) gm.SetL2CacheHint(AscendC::CacheMode::CACHE_MODE_DISABLE);
    uint32_t in_ub = byte_of(it.place, state);
    for (uint32_t call = 0; call < extent.calls; ++call) {
      if (extent.block_count != 0)
        copy<IsLoad>(gm[in_gm], ub_[in_ub], extent.block_count, extent.block_len, it);
      if (extent.last_len != 0) {
        copy<IsLoad>(gm[in_gm + extent.block_count * it.gm_strides[0]],
                     ub_[in_ub + extent.block_count * it.ub_strides[0]], 1, extent.last_len, it);
      }
      in_gm += it.gm_strides[1];
      in_ub += it.ub_strides[1];
    }
  }

  /// A load pads with zeros, since a byte beside the last may share a word with it.
  template <bool IsLoad>
  static __aicore__ inline void copy(const AscendC::GlobalTensor<uint8_t>& gm,
                                     const AscendC::LocalTensor<uint8_t>& ub, uint16_t count,
                                     uint32_t length, const Transfer& it) {
    const auto padding = static_cast<uint8_t>(-length % kBlockBytes);
    const uint32_t gm_gap = count > 1 ? static_cast<uint32_t>(it.gm_strides[0]) - length : 0;
    const uint32_t ub_gap = count > 1 ? (it.ub_strides[0] - length) / kBlockBytes : 0;
    if (IsLoad) {
      AscendC::DataCopyPad(ub, gm, AscendC::DataCopyExtParams(count, length, gm_gap, ub_gap, 0),
                           AscendC::DataCopyPadExtParams<uint8_t>(true, 0, padding, 0));
    } else {
      AscendC::DataCopyPad(gm, ub, AscendC::DataCopyExtParams(count, length, ub_gap, gm_gap, 0));
    }
  }

  const Tiling& tiling_;
  const Outline& outline_;
  GM_ADDR const* operands_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer_;
  AscendC::LocalTensor<uint8_t> ub_;
  uint32_t positions_[kMostWheels];          ///< Of the tile that was loaded last.
  int64_t offsets_[Tiling::kOperands] = {};  ///< Likewise, in bytes.
  Transposer transposer_;
  uint32_t running_ = ~0U;  ///< The steps since the last barrier.
  State ahead_ = {kMostWheels, 0, 0};
  State now_ = ahead_;
  uint32_t tiles_;
  uint32_t index_ = 0;
  uint32_t move_ = 0;
  uint32_t count_ = 0;
};

}  // namespace ascend
}  // namespace tilecast
