// Works one shape of tile out into a whole Tiling: the walk, the staging and the places in UB.
// Host code. C++14, like tiling.h.
#pragma once

#include <algorithm>

#include "ascend/recipe.h"
#include "ascend/staging.h"

namespace tilecast {
namespace ascend {

/// DMA moves aligned pieces of up to this, and cores that store into the same one hold each other
/// up.
constexpr std::int64_t kBoundaryBytes = 512;

constexpr bool has(unsigned inputs, int input) { return ((inputs >> input) & 1U) != 0; }

constexpr int element_bytes(const Recipe& recipe, int input) {
  return has(recipe.conditions, input) ? 1 : recipe.stored_bytes;
}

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
    place_queues();
    place_work();
  }

  /// The Tiling is sound only if this has 32 bits, and `ub_bytes` is no more than the chip has.
  std::int64_t tiles() const { return tiles_; }
  std::int64_t ub_bytes() const {
    return kQueueBuffers * (std::int64_t{tiling_.input_bytes} + tiling_.output_bytes) +
           tiling_.work_bytes;
  }

 private:
  /// Deals out a buffer. Two sources of an instruction that lie a multiple of 512 bytes apart share
  /// their banks, so parts that are read together are asked to start in different halves of that.
  class Dealer {
   public:
    std::uint32_t take(std::int64_t bytes, int half) {
      if (bytes > 0 && next_ / kRepeatBytes % 2 != static_cast<std::uint32_t>(half % 2))
        next_ += kRepeatBytes;
      return take(bytes);
    }

    std::uint32_t take(std::int64_t bytes) {
      const std::uint32_t at = next_;
      next_ += static_cast<std::uint32_t>(round_up(bytes, kRepeatBytes));
      return at;
    }

    std::uint32_t total() const {
      return static_cast<std::uint32_t>(round_up(std::max(next_, 1U), 2 * kRepeatBytes));
    }

   private:
    std::uint32_t next_ = 0;
  };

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
    input.is_resident = input.expansion != Expansion::none || input.repeats_line || wheel > 0 ||
                        bytes != recipe_.value_bytes;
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

  void place_queues() {
    Dealer inputs;
    for (int i = 0; i < kMaxInputs; ++i) {
      InputTiling& input = tiling_.inputs[i];
      if (has(recipe_.reads, i))
        input.staged_at = inputs.take(std::int64_t{input.staged} * element_bytes(recipe_, i), i);
    }
    tiling_.input_bytes = inputs.total();
    Dealer output;
    output.take(box_.elements() * recipe_.stored_bytes);
    tiling_.output_bytes = output.total();
  }

  /// The most staged elements among the inputs for which `counts(input, its number)` holds.
  template <class Counts>
  std::int64_t most_staged(const Counts& counts) const {
    std::int64_t most = 0;
    for (int i = 0; i < kMaxInputs; ++i) {
      if (has(recipe_.reads, i) && counts(tiling_.inputs[i], i))
        most = std::max<std::int64_t>(most, tiling_.inputs[i].staged);
    }
    return most;
  }

  static bool is_reversed(const InputTiling& input) {
    const Transfer& transfer = input.transfer;
    return std::any_of(transfer.levels, transfer.levels + transfer.level_count,
                       [](const Level& level) { return level.stride < 0; });
  }

  void place_work() {
    const std::int64_t tile_bytes = box_.elements() * recipe_.value_bytes;
    std::int64_t for_tables = 0;
    Dealer work;
    for (int i = 0; i < kMaxInputs; ++i) {
      InputTiling& input = tiling_.inputs[i];
      if (!has(recipe_.reads, i)) continue;
      if (input.expansion == Expansion::stretch) input.table.at = work.take(kBlockBytes);
      if (input.expansion != Expansion::gather) continue;
      input.table.at = work.take(4 * (input.repeats_line ? box_.pitch : box_.elements()));
      for_tables = 2 * 4 * round_up(std::min<std::int64_t>(box_.pitch, kTableChunk), kRepeatBytes);
    }
    tiling_.tables_end = work.take(0);
    for (int i = 0; i < kMaxInputs; ++i) {
      InputTiling& input = tiling_.inputs[i];
      if (!has(recipe_.reads, i) || !input.is_resident) continue;
      // Stretching goes on to a multiple of eight elements.
      input.resident_at =
          work.take(tile_bytes + (input.expansion == Expansion::stretch ? kRepeatBytes : 0), i);
    }
    tiling_.temporary_bytes = static_cast<std::uint32_t>(round_up(tile_bytes, 2 * kRepeatBytes));
    tiling_.temporaries_at =
        work.take(std::int64_t{recipe_.temporaries} * tiling_.temporary_bytes, 1);
    place_expansion(work);
    work.take(std::max<std::int64_t>(tiling_.tables_end + for_tables - work.take(0), 0));
    tiling_.work_bytes = work.total();
  }

  void place_expansion(Dealer& work) {
    using Input = const InputTiling&;
    const std::int64_t bytes = recipe_.value_bytes;
    tiling_.halves_at = work.take(2 * most_staged([this](Input, int i) {
                                    return has(recipe_.conditions, i) && recipe_.value_bytes == 4;
                                  }));
    const std::int64_t in_column =
        most_staged([](Input in, int) { return in.expansion == Expansion::column; });
    const std::int64_t stretched =
        most_staged([](Input in, int) { return in.expansion == Expansion::stretch; });
    tiling_.blocks_at = work.take(
        kBlockBytes * std::max(in_column, std::min<std::int64_t>(stretched, kStretchChunk)));
    const std::uint32_t slack_at =
        work.take(bytes * most_staged([](Input in, int) { return is_reversed(in); }));
    tiling_.compact_at = work.take(
        bytes * most_staged([](Input in, int) { return in.expansion != Expansion::none; }));
    tiling_.slack = tiling_.compact_at - slack_at;
  }

  const Plan& plan_;
  const Recipe& recipe_;
  const Box& box_;
  Tiling& tiling_;
  std::int64_t tiles_ = 1;
};

}  // namespace ascend
}  // namespace tilecast
