// Gives everything in a Tiling its place in UB. Host code. C++14, like tiling.h.
#pragma once

#include <algorithm>

#include "ascend/shipped/recipe.h"
#include "ascend/shipped/tiling.h"
#include "core/integers.h"

namespace tilecast {
namespace ascend {

inline std::int64_t ub_bytes_of(const Tiling& tiling) {
  return kQueueBuffers * (std::int64_t{tiling.input_bytes[kEarlyQueue]} +
                          tiling.input_bytes[kLateQueue] + tiling.output_bytes) +
         tiling.work_bytes;
}

inline bool is_reversed(const InputTiling& input) {
  const Transfer& transfer = input.transfer;
  return std::any_of(transfer.levels, transfer.levels + transfer.level_count,
                     [](const Level& level) { return level.stride < 0; });
}

class Placement {
 public:
  /// The tiling has its shape, and its inputs are staged.
  Placement(const Recipe& recipe, Tiling& tiling)
      : recipe_(recipe), tiling_(tiling), elements_(std::int64_t{tiling.pitch} * tiling.lines) {}

  void place() {
    place_queues();
    const std::int64_t for_tables = place_tables();
    tiling_.tables_end = work_.take(0);
    place_tiles();
    place_copies();
    place_expansion();
    work_.take(std::max<std::int64_t>(tiling_.tables_end + for_tables - work_.take(0), 0));
    tiling_.work_bytes = work_.total();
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

  /// Calls `visit(input, its number)` for each that the formula reads.
  template <class Visit>
  void for_each_input(const Visit& visit) {
    for (int i = 0; i < kMaxInputs; ++i) {
      if (has(recipe_.reads, i)) visit(tiling_.inputs[i], i);
    }
  }

  void place_queues() {
    Dealer queues[kInputQueues];
    for_each_input([&](InputTiling& input, int i) {
      input.staged_at =
          queues[input.queue].take(std::int64_t{input.staged} * element_bytes(recipe_, i), i);
    });
    for (int i = 0; i < kInputQueues; ++i) tiling_.input_bytes[i] = queues[i].total();
    Dealer output;
    output.take(elements_ * recipe_.stored_bytes);
    tiling_.output_bytes = output.total();
  }

  /// Gives the bytes that it takes to make them.
  std::int64_t place_tables() {
    std::int64_t widest = 0;
    for_each_input([&](InputTiling& input, int) {
      if (input.expansion == Expansion::stretch) input.table.at = work_.take(kBlockBytes);
      if (input.expansion != Expansion::gather) return;
      const std::int64_t lines = input.repeats_line ? 1 : tiling_.lines;
      input.table.at = work_.take(4 * lines * input.period);
      widest = std::max<std::int64_t>(widest, input.period);
    });
    if (recipe_.has_planes) {
      tiling_.joining_at = work_.take(4 * elements_);
      widest = tiling_.pitch;
    }
    return 2 * 4 * round_up(std::min<std::int64_t>(widest, kTableChunk), kRepeatBytes);
  }

  void place_tiles() {
    const std::int64_t tile_bytes = elements_ * recipe_.value_bytes;
    for_each_input([&](InputTiling& input, int i) {
      // Stretching goes on to a multiple of eight elements.
      const std::int64_t excess =
          input.expansion == Expansion::stretch ? kMostPatternBlocks * kRepeatBytes : 0;
      input.resident_at = work_.take(input.is_resident ? tile_bytes + excess : 0, i);
    });
    tiling_.temporary_bytes = static_cast<std::uint32_t>(round_up(tile_bytes, 2 * kRepeatBytes));
    tiling_.temporaries_at =
        work_.take(std::int64_t{recipe_.temporaries} * tiling_.temporary_bytes, 1);
    tiling_.plane =
        recipe_.has_planes ? static_cast<std::uint32_t>(round_up(tile_bytes, kRepeatBytes) / 8) : 0;
    tiling_.spares_at = work_.take(std::int64_t{4} * kSparePlanes * tiling_.plane);
  }

  /// Inputs that are copied and then expanded take turns at one place.
  void place_copies() {
    const std::uint32_t shared_at = work_.take(0);
    std::int64_t most = 0;
    for_each_input([&](InputTiling& input, int) {
      const std::int64_t bytes =
          round_up(std::int64_t{input.staged} * recipe_.value_bytes, kRepeatBytes);
      const bool shares = input.is_copied && input.expansion != Expansion::none;
      const std::uint32_t lines_at =
          recipe_.has_planes ? tiling_.temporaries_at : input.resident_at;
      input.copied_at = shares ? shared_at : lines_at;
      input.slack = static_cast<std::uint32_t>(is_reversed(input) ? bytes : 0);
      if (shares) most = std::max(most, input.slack + bytes);
    });
    work_.take(most);
  }

  void place_expansion() {
    std::int64_t halves = 0;
    std::int64_t blocks = 0;
    for_each_input([&](const InputTiling& input, int i) {
      const std::int64_t staged = input.staged;
      if (has(recipe_.conditions, i) && recipe_.value_bytes == 4) halves = std::max(halves, staged);
      if (input.expansion == Expansion::column) blocks = std::max(blocks, staged);
      if (input.expansion == Expansion::stretch)
        blocks =
            std::max(blocks, std::min<std::int64_t>(staged * kMostPatternBlocks, kStretchBlocks));
    });
    tiling_.halves_at = work_.take(2 * halves);
    tiling_.blocks_at = work_.take(kBlockBytes * blocks);
  }

  const Recipe& recipe_;
  Tiling& tiling_;
  std::int64_t elements_;
  Dealer work_;
};

}  // namespace ascend
}  // namespace tilecast
