// Moves one tile of an operand between GM and UB, exactly to the byte.
#pragma once

#include "ascend/shipped/device/basics.h"

namespace tilecast {
namespace ascend {

/// Goes through the copies that a Transfer comes to for one tile.
class Copies {
 public:
  TILECAST_DEVICE Copies(const Transfer& transfer, const Reach& reach)
      : transfer_(transfer), reach_(reach) {
    for (uint32_t i = 0; i < transfer.level_count; ++i) {
      const Level& level = transfer.levels[i];
      const uint32_t steps = extent(level) - 1;
      position_[i] = 0;
      if (i < transfer.levels_in_burst) length_ += steps * level.staged_stride;
      // DMA only goes forwards, so a reversed axis is copied from its far end.
      if (level.stride < 0) {
        in_gm_ += steps * level.stride;
        shortfall_ += (level.size - 1 - steps) * level.staged_stride;
      }
    }
  }

  /// How many elements earlier everything is staged than it would be for a full tile.
  TILECAST_DEVICE uint32_t shortfall() const { return shortfall_; }

  /// `origin` is where the tile's first element is in the operand.
  template <class T>
  TILECAST_DEVICE void load(const LocalTensor<T>& to, GM_ADDR operand, int64_t origin) {
    const GlobalTensor<T> from = in_gm<T>(operand);
    const AscendC::DataCopyExtParams params(bursts(), length_ * sizeof(T), gm_gap(sizeof(T)),
                                            ub_gap(sizeof(T)), 0);
    const AscendC::DataCopyPadExtParams<T> no_padding;
    do {
      AscendC::DataCopyPad(to[in_ub_], from[origin + in_gm_], params, no_padding);
    } while (advance());
  }

  template <class T>
  TILECAST_DEVICE void store(GM_ADDR operand, int64_t origin, const LocalTensor<T>& from) {
    const GlobalTensor<T> to = in_gm<T>(operand);
    const AscendC::DataCopyExtParams params(bursts(), length_ * sizeof(T), ub_gap(sizeof(T)),
                                            gm_gap(sizeof(T)), 0);
    do {
      AscendC::DataCopyPad(to[origin + in_gm_], from[in_ub_], params);
    } while (advance());
  }

 private:
  template <class T>
  TILECAST_DEVICE GlobalTensor<T> in_gm(GM_ADDR operand) const {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(operand));
    if (transfer_.bypasses_l2) tensor.SetL2CacheHint(AscendC::CacheMode::CACHE_MODE_DISABLE);
    return tensor;
  }

  static TILECAST_DEVICE int64_t distance(const Level& level) {
    return level.stride < 0 ? -level.stride : level.stride;
  }

  TILECAST_DEVICE uint32_t extent(const Level& level) const {
    if (level.span == Span::whole) return level.size;
    return level.span == Span::piece ? reach_.piece : reach_.lines;
  }

  TILECAST_DEVICE const Level& counted() const {
    return transfer_.levels[transfer_.levels_in_burst];
  }
  TILECAST_DEVICE uint16_t bursts() const { return static_cast<uint16_t>(extent(counted())); }

  /// In bytes.
  TILECAST_DEVICE uint32_t gm_gap(uint32_t element) const {
    return bursts() == 1 ? 0 : static_cast<uint32_t>((distance(counted()) - length_) * element);
  }

  /// In blocks.
  TILECAST_DEVICE uint32_t ub_gap(uint32_t element) const {
    return bursts() == 1
               ? 0
               : blocks_for(counted().staged_stride * element) - blocks_for(length_ * element);
  }

  TILECAST_DEVICE bool advance() {
    for (uint32_t i = transfer_.levels_in_burst + 1; i < transfer_.level_count; ++i) {
      const Level& level = transfer_.levels[i];
      const bool goes_on = position_[i] + 1 < static_cast<int32_t>(extent(level));
      const int32_t steps = goes_on ? 1 : -position_[i];
      position_[i] += steps;
      in_gm_ += steps * distance(level);
      in_ub_ += steps * static_cast<int32_t>(level.staged_stride);
      if (goes_on) return true;
    }
    return false;
  }

  const Transfer& transfer_;
  Reach reach_;
  uint32_t length_ = 1;
  uint32_t shortfall_ = 0;
  int64_t in_gm_ = 0;
  int32_t in_ub_ = 0;
  int32_t position_[kMostLevels];
};

}  // namespace ascend
}  // namespace tilecast
