// Works one shape of tile out into a whole Tiling: the walk, the staging and the places in UB.
// Host code. C++14, like tiling.h.
#pragma once

#include <algorithm>

#include "ascend/shipped/placement.h"
#include "ascend/shipped/recipe.h"
#include "ascend/shipped/staging.h"

namespace tilecast {
namespace ascend {

/// DMA moves aligned pieces of up to this, and cores that store into the same one hold each other
/// up.
constexpr std::int64_t kBoundaryBytes = 512;

/// The bursts of one full tile.
struct Bursts {
  std::int64_t count;
  std::int64_t bytes;
  std::int64_t alignment;  ///< Of their starts, from the operand's, up to kBoundaryBytes.
};

inline Bursts bursts_of(const Tiling& tiling, const Transfer& transfer, int operand,
                        std::int64_t element) {
  std::int64_t length = 1;
  std::int64_t count = 1;
  std::int64_t starts = kBoundaryBytes;
  for (int i = 0; i < transfer.level_count; ++i) {
    const Level& level = transfer.levels[i];
    if (i < transfer.levels_in_burst) {
      length += std::abs(level.stride) * (level.size - 1);
    } else {
      count *= level.size;
      starts |= level.stride * element;
    }
  }
  for (int wheel = 0; wheel < tiling.wheel_count; ++wheel)
    starts |= tiling.wheel_strides[wheel][operand] * element;
  return {count, length * element, starts & -starts};
}

/// For how many tiles in a row the input stays the same.
inline std::int64_t tiles_unchanged(const Tiling& tiling, const InputTiling& input) {
  std::int64_t tiles = 1;
  for (int wheel = 0; wheel < input.first_wheel; ++wheel) tiles *= tiling.wheel_steps[wheel];
  return tiles;
}

class Draft {
 public:
  /// The walk first goes along the axes where operand `kept` stays the same. For the output, which
  /// never does, that leaves the output's order.
  Draft(const Plan& plan, const Recipe& recipe, const Box& box, int kept, Tiling& tiling)
      : plan_(plan), recipe_(recipe), box_(box), tiling_(tiling) {
    describe_box();
    tiling.wheel_count = 0;
    tiling.piece_wheel = tiling.lines_wheel = -1;
    for (const bool stays : {true, false}) {
      for (int axis = std::max(box.cut, 0); axis < plan.rank; ++axis) {
        if ((plan.axes[axis].stride[kept] == 0) == stays) add_wheel(axis);
      }
    }
    tiling.tiles = static_cast<std::uint32_t>(tiles_);
    Staging(plan, box, 0, recipe.stored_bytes).stage_as_lines(tiling.output);
    tiling.output.bypasses_l2 = false;
    for (int input = 0; input < kMaxInputs; ++input) {
      if (has(recipe.reads, input)) stage(input);
    }
    Placement(recipe, tiling).place();
  }

  /// The Tiling is sound only if this has 32 bits, and `ub_bytes` is no more than the chip has.
  std::int64_t tiles() const { return tiles_; }
  std::int64_t ub_bytes() const { return ub_bytes_of(tiling_); }

 private:
  void describe_box() {
    const auto last = [this](int axis, std::int64_t step) {
      return static_cast<std::uint32_t>(axis < 0 ? 1 : (plan_.axes[axis].size - 1) % step + 1);
    };
    tiling_.row = static_cast<std::uint32_t>(box_.row);
    tiling_.piece = static_cast<std::uint32_t>(box_.piece);
    tiling_.lines = static_cast<std::uint32_t>(box_.lines);
    tiling_.pitch = static_cast<std::uint32_t>(box_.pitch);
    tiling_.last_piece = last(box_.cut, box_.piece);
    tiling_.last_lines = last(box_.across, box_.lines);
    std::copy_n(plan_.offset, kMaxOperands, tiling_.offsets);
  }

  void add_wheel(int axis) {
    const std::int64_t step = axis == box_.cut ? box_.piece : axis == box_.across ? box_.lines : 1;
    const std::int64_t steps = divide_up(plan_.axes[axis].size, step);
    if (tiles_ <= UINT32_MAX) tiles_ *= steps;
    if (steps > 1 && tiling_.wheel_count == kMostWheels) tiles_ += UINT32_MAX;
    if (steps == 1 || tiles_ > UINT32_MAX) return;
    const int wheel = tiling_.wheel_count++;
    if (axis == box_.cut) tiling_.piece_wheel = wheel;
    if (axis == box_.across) tiling_.lines_wheel = wheel;
    tiling_.wheel_steps[wheel] = static_cast<std::uint32_t>(steps);
    for (int operand = 0; operand < kMaxOperands; ++operand) {
      tiling_.wheel_strides[wheel][operand] = step * plan_.axes[axis].stride[operand];
    }
  }

  void stage(int index) {
    InputTiling& input = tiling_.inputs[index];
    const int bytes = element_bytes(recipe_, index);
    Staging(plan_, box_, index + 1, bytes).stage(input, recipe_.value_bytes);
    const auto stays = [this, index](int wheel) {
      return tiling_.wheel_strides[wheel][index + 1] == 0;
    };
    int wheel = 0;
    while (wheel < tiling_.wheel_count && stays(wheel)) ++wheel;
    input.first_wheel = static_cast<std::uint8_t>(wheel);
    input.queue =
        input.expansion != Expansion::none || input.repeats_line ? kEarlyQueue : kLateQueue;
    const bool outlasts_buffer = wheel > 0 && !recipe_.has_planes;
    input.is_copied = bytes != recipe_.value_bytes ||
                      (input.expansion == Expansion::none ? input.repeats_line || outlasts_buffer
                                                          : is_reversed(input));
    input.is_resident = input.is_copied || input.expansion != Expansion::none || recipe_.has_planes;
    // What is read only once would just push the output out of L2.
    input.transfer.bypasses_l2 = !shares_sectors(input.transfer, index + 1, bytes);
    for (wheel = 0; wheel < tiling_.wheel_count; ++wheel)
      input.transfer.bypasses_l2 &= !stays(wheel);
  }

  /// Whether much of what memory delivers for a burst is really a neighbouring tile's.
  bool shares_sectors(const Transfer& transfer, int operand, std::int64_t element) const {
    constexpr std::int64_t kSectorBytes = 128;
    const Bursts bursts = bursts_of(tiling_, transfer, operand, element);
    return bursts.alignment < kSectorBytes && bursts.bytes < 16 * kSectorBytes;
  }

  const Plan& plan_;
  const Recipe& recipe_;
  const Box& box_;
  Tiling& tiling_;
  std::int64_t tiles_ = 1;
};

}  // namespace ascend
}  // namespace tilecast
