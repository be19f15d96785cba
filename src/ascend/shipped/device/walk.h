// Counts through this core's tiles, keeping every operand's offset up to date.
#pragma once

#include "ascend/shipped/device/basics.h"

namespace tilecast {
namespace ascend {

class Walk {
 public:
  TILECAST_DEVICE explicit Walk(const Tiling& tiling) : tiling_(tiling) {
    // The first cores start first, so they take the tiles that are left over.
    const auto core = static_cast<uint32_t>(AscendC::GetBlockIdx());
    const uint32_t share = tiling.tiles / tiling.cores;
    const uint32_t left_over = tiling.tiles % tiling.cores;
    uint32_t tile = share * core + smaller(core, left_over);
    left_ = share + (core < left_over ? 1 : 0);
    for (int32_t operand = 0; operand < kMaxOperands; ++operand)
      offsets_[operand] = tiling.offsets[operand];
    for (int32_t wheel = 0; wheel < tiling.wheel_count; tile /= tiling.wheel_steps[wheel++]) {
      positions_[wheel] = 0;
      turn(wheel, tile % tiling.wheel_steps[wheel]);
    }
  }

  TILECAST_DEVICE bool is_done() const { return left_ == 0; }

  TILECAST_DEVICE void advance() {
    if (--left_ == 0) return;
    for (turned_ = 0; is_at_end(turned_); ++turned_)
      turn(turned_, -static_cast<int64_t>(positions_[turned_]));
    turn(turned_, 1);
  }

  /// Whether the input differs from what it was in the tile before.
  TILECAST_DEVICE bool has_moved(const InputTiling& input) const {
    return turned_ >= input.first_wheel;
  }

  TILECAST_DEVICE int64_t offset(int32_t operand) const { return offsets_[operand]; }

  TILECAST_DEVICE Reach reach() const {
    return {is_at_end(tiling_.piece_wheel) ? tiling_.last_piece : tiling_.piece,
            is_at_end(tiling_.lines_wheel) ? tiling_.last_lines : tiling_.lines};
  }

 private:
  TILECAST_DEVICE bool is_at_end(int32_t wheel) const {
    return wheel < 0 || positions_[wheel] + 1 == tiling_.wheel_steps[wheel];
  }

  TILECAST_DEVICE void turn(int32_t wheel, int64_t steps) {
    positions_[wheel] = static_cast<uint32_t>(positions_[wheel] + steps);
    for (int32_t operand = 0; operand < kMaxOperands; ++operand)
      offsets_[operand] += steps * tiling_.wheel_strides[wheel][operand];
  }

  const Tiling& tiling_;
  uint32_t left_;
  int32_t turned_ = kMostWheels;  ///< The outermost wheel that turned last.
  uint32_t positions_[kMostWheels];
  int64_t offsets_[kMaxOperands];
};

}  // namespace ascend
}  // namespace tilecast
