// One core's tiles, each loaded, computed and stored. A tile is loaded before the one ahead of it
// is computed, so the three pipes overlap. It orders its own calls, and needs no auto-sync.
#pragma once

#include <type_traits>

#include "ascend/shipped/arch35/device/expand.h"

namespace tilecast {
namespace ascend {
namespace arch35 {

/// The unsigned type of the same size.
template <class T>
using Unit = std::conditional_t<sizeof(T) == 1, uint8_t,
                                std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>>;

template <class Tiling>
class Tile {
 public:
  __aicore__ inline Tile(AscendC::TPipe& pipe, const Tiling& tiling, GM_ADDR const* operands)
      : tiling_(tiling), outline_(tiling.outline), operands_(operands) {
    pipe.InitBuffer(buffer_, outline_.ub_bytes);
    ub_ = buffer_.Get<uint8_t>();
    base_ = (__ubuf__ uint8_t*)ub_.GetPhyAddr();
    // The first cores start first, so they take the tiles that are left over.
    const auto core = static_cast<uint32_t>(AscendC::GetBlockIdx());
    const uint32_t share = outline_.tiles / outline_.cores;
    const uint32_t left_over = outline_.tiles % outline_.cores;
    tiles_ = share + (core < left_over ? 1 : 0);
    uint32_t first = share * core + (core < left_over ? core : left_over);
    for (uint32_t wheel = 0; wheel < outline_.wheels; first /= tiling.wheels[wheel++].steps) {
      positions_[wheel] = first % tiling.wheels[wheel].steps;
    }
    if (outline_.has_nddma) AscendC::NdDmaDci();
    load(0, ~0U);
    for (uint32_t input = outline_.outputs; input < Tiling::kOperands; ++input) {
      const Stream& stream = tiling.streams[input];
      make_index((__ubuf__ uint16_t*)(base_ + stream.index), stream.expansion);
    }
    // TPipe has left casts to integers saturating. Floats must overflow to infinity.
    overflow_mode_ = AscendC::GetCtrlSpr<kOverflowBit, kOverflowBit>();
    AscendC::SetCtrlSpr<kOverflowBit, kOverflowBit>(1);
  }

  /// Goes to the next tile, if there is one.
  __aicore__ inline bool next() {
    if (index_ == tiles_) {
      AscendC::SetCtrlSpr<kOverflowBit, kOverflowBit>(overflow_mode_);
      return false;
    }
    now_ = ahead_;
    if (index_ + 1 < tiles_) {
      uint32_t wheel = 0;
      for (; is_at_end(wheel); ++wheel) positions_[wheel] = 0;
      ++positions_[wheel];
      load(index_ + 1, tiling_.wheels[wheel].due);
    }
    AscendC::WaitFlag<AscendC::HardEvent::MTE2_V>(turn_of(index_));
    return true;
  }

  __aicore__ inline uint32_t count() const { return outline_.counts[now_.size]; }

  /// The input in the tile's shape. It is expanded again only if it has changed.
  template <class T>
  __aicore__ inline __ubuf__ T* input(uint32_t index) const {
    const uint32_t operand = outline_.outputs + index;
    const Stream& stream = tiling_.streams[operand];
    const uint32_t buffer = buffer_of(operand, now_);
    if (stream.expansion.kind == Expansion::Kind::none) return (__ubuf__ T*)(base_ + buffer);
    if (((now_.due >> operand) & 1) != 0) {
      expand<Unit<T>>(base_, stream, buffer, now_.size);
    }
    return (__ubuf__ T*)(base_ + stream.expanded);
  }

  __aicore__ inline uint32_t step(uint32_t index) const {
    return tiling_.streams[outline_.outputs + index].step;
  }

  /// Waits until the buffers of the outputs are free.
  template <class T>
  __aicore__ inline __ubuf__ T* output(uint32_t index) const {
    if (index == 0 && index_ >= 2) AscendC::WaitFlag<AscendC::HardEvent::MTE3_V>(turn_of(index_));
    return (__ubuf__ T*)(base_ + buffer_of(index, now_));
  }

  template <class T>
  __aicore__ inline T uniform(int32_t word) const {
    const union {
      uint32_t bits;
      T value;
    } it = {tiling_.uniform_words[word]};
    return it.value;
  }

  __aicore__ inline void store() {
    const bool is_reused = index_ + 2 < tiles_;
    if (is_reused) AscendC::SetFlag<AscendC::HardEvent::V_MTE2>(turn_of(index_));
    AscendC::SetFlag<AscendC::HardEvent::V_MTE3>(turn_of(index_));
    AscendC::WaitFlag<AscendC::HardEvent::V_MTE3>(turn_of(index_));
    for (uint32_t output = 0; output < outline_.outputs; ++output) {
      AscendC::DataCopyPad(in_gm(output, now_.output_offset), ub_[buffer_of(output, now_)],
                           extent_of(output, now_));
    }
    if (is_reused) AscendC::SetFlag<AscendC::HardEvent::MTE3_V>(turn_of(index_));
    ++index_;
  }

 private:
  static constexpr int8_t kOverflowBit = 48;

  struct State {
    int64_t output_offset;
    uint32_t due;    ///< The operands that moved to reach the tile.
    uint32_t turns;  ///< For each operand, which of its buffers is in use.
    uint32_t size;   ///< 1 for the last piece of the cut axis.
  };

  static __aicore__ inline event_t turn_of(uint32_t tile) { return static_cast<event_t>(tile % 2); }

  __aicore__ inline bool is_at_end(uint32_t wheel) const {
    return wheel < outline_.wheels && positions_[wheel] + 1 == tiling_.wheels[wheel].steps;
  }

  /// In elements.
  __aicore__ inline int64_t offset_of(uint32_t operand) const {
    int64_t offset = 0;
    for (uint32_t wheel = 0; wheel < outline_.wheels; ++wheel) {
      offset += positions_[wheel] * tiling_.wheels[wheel].strides[operand];
    }
    return offset;
  }

  __aicore__ inline uint32_t buffer_of(uint32_t operand, const State& state) const {
    return tiling_.streams[operand].buffers[(state.turns >> operand) & 1];
  }

  __aicore__ inline AscendC::DataCopyExtParams extent_of(uint32_t operand,
                                                         const State& state) const {
    return AscendC::DataCopyExtParams(1, tiling_.streams[operand].lengths[state.size], 0, 0, 0);
  }

  __aicore__ inline AscendC::GlobalTensor<uint8_t> in_gm(uint32_t operand, int64_t offset) const {
    const Stream& stream = tiling_.streams[operand];
    AscendC::GlobalTensor<uint8_t> gm;
    gm.SetGlobalBuffer(operands_[operand] + offset * stream.bytes);
    if (stream.bypasses_l2) gm.SetL2CacheHint(AscendC::CacheMode::CACHE_MODE_DISABLE);
    return gm;
  }

  __aicore__ inline void load_input(uint32_t input) const {
    const Stream& stream = tiling_.streams[input];
    const AscendC::LocalTensor<uint8_t> to = ub_[buffer_of(input, ahead_)];
    const int64_t offset = offset_of(input);
    if (stream.nest.unit == 0) {
      AscendC::DataCopyPad(to, in_gm(input, offset), extent_of(input, ahead_),
                           AscendC::DataCopyPadExtParams<uint8_t>(false, 0, 0, 0));
    } else {
      GM_ADDR from = operands_[input] + offset * stream.bytes;
      if (stream.nest.unit == 1) load_by_nddma<uint8_t>(to, from, stream.nest, ahead_.size);
      if (stream.nest.unit == 2) load_by_nddma<uint16_t>(to, from, stream.nest, ahead_.size);
      if (stream.nest.unit == 4) load_by_nddma<uint32_t>(to, from, stream.nest, ahead_.size);
    }
  }

  __aicore__ inline void load(uint32_t tile, uint32_t due) {
    ahead_.due = due;
    ahead_.turns ^= due;
    ahead_.size = is_at_end(outline_.cut_wheel) ? 1 : 0;
    if (tile >= 2) AscendC::WaitFlag<AscendC::HardEvent::V_MTE2>(turn_of(tile));
    due &= outline_.read;
    for (uint32_t input = outline_.outputs; (due >> input) != 0; ++input) {
      if (((due >> input) & 1) != 0) load_input(input);
    }
    AscendC::SetFlag<AscendC::HardEvent::MTE2_V>(turn_of(tile));
    ahead_.output_offset = offset_of(0);
  }

  const Tiling& tiling_;
  const Outline& outline_;
  GM_ADDR const* operands_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer_;
  AscendC::LocalTensor<uint8_t> ub_;
  __ubuf__ uint8_t* base_;
  uint32_t positions_[kMostWheels];  ///< Of the tile that was loaded last.
  State ahead_ = {};
  State now_ = {};
  int64_t overflow_mode_;
  uint32_t tiles_;
  uint32_t index_ = 0;
};

}  // namespace arch35
}  // namespace ascend
}  // namespace tilecast
