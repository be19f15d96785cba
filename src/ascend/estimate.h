// A rough guess at a tiling's cycles, good enough to choose among tilings. Its figures are the
// vendor's published rates for Atlas A2. Host code. C++14, like tiling.h.
#pragma once

#include <algorithm>

#include "ascend/draft.h"

namespace tilecast {
namespace ascend {

class Estimate {
 public:
  Estimate(const Tiling& tiling, const Recipe& recipe) : tiling_(tiling), recipe_(recipe) {}

  double cycles() const {
    const double tiles = static_cast<double>(divide_up(tiling_.tiles, tiling_.cores));
    const double elements = static_cast<double>(tiling_.pitch) * tiling_.lines;
    const Copies store = copies(tiling_.output, 0, recipe_.stored_bytes);
    const double compute =
        recipe_.steps * vector_step(elements, 2) + conversion(elements, recipe_.stored_bytes);
    // The cycles for which each resource is busy.
    double hbm = 0;
    double l2 = tiles * store.bytes;
    double loads = 0;
    double vector = tiles * compute;
    double first_tile = alone(store) + compute;
    for (int i = 0; i < kMaxInputs; ++i) {
      if (!has(recipe_.reads, i)) continue;
      const InputTiling& input = tiling_.inputs[i];
      const Copies load = copies(input.transfer, i + 1, element_bytes(recipe_, i));
      const double times = std::min(tiles, 1 + (tiles - 1) / tiles_unchanged(input));
      hbm += load.bytes * tiling_.tiles / tiles_sharing(i + 1) / tiling_.cores;
      l2 += load.bytes * times;
      loads += alone(load) * times;
      vector += preparation(input, i) * times + table(input);
      first_tile += std::max(alone(load), load.bytes * tiling_.cores / kHbmBytes) +
                    preparation(input, i) + table(input);
    }
    hbm *= tiling_.cores / static_cast<double>(kHbmBytes);
    l2 *= tiling_.cores / static_cast<double>(kL2Bytes);
    const double stores = tiles * alone(store);
    // Pipes overlap, though never perfectly. That breaks ties in favour of less work.
    return std::max({hbm, l2, loads, stores, vector}) * (tiles - 1) / tiles + first_tile +
           (l2 + loads + stores + vector) / 16;
  }

 private:
  // Bytes in a cycle: for all cores together, and then for one.
  static constexpr int kHbmBytes = 780;
  static constexpr int kL2Bytes = 2800;
  static constexpr int kCoreBytes = 140;

  static constexpr int kCopyCycles = 60;
  static constexpr int kLineBytes = 512;  ///< DMA moves aligned pieces of up to this.
  static constexpr int kInstructionCycles = 26;
  static constexpr int kGathered = 5;  ///< Elements in a cycle.

  struct Copies {
    double calls;
    double bytes;
  };

  static double alone(const Copies& copies) {
    return copies.calls * kCopyCycles + copies.bytes / kCoreBytes;
  }

  Copies copies(const Transfer& transfer, int operand, std::int64_t element) const {
    std::int64_t burst = 1;
    std::int64_t starts =
        kLineBytes;  // Its lowest bit is what the start of every burst is a multiple of.
    double bursts = 1;
    for (int i = 0; i < transfer.level_count; ++i) {
      const Level& level = transfer.levels[i];
      if (i < transfer.levels_in_burst) {
        burst += std::abs(level.stride) * (level.size - 1);
      } else {
        bursts *= level.size;
        starts |= level.stride * element;
      }
    }
    for (int wheel = 0; wheel < tiling_.wheel_count; ++wheel)
      starts |= tiling_.wheel_strides[wheel][operand] * element;
    burst *= element;
    const std::int64_t unit = burst <= 128 ? 128 : burst <= 256 ? 256 : kLineBytes;
    const std::int64_t alignment = std::min(starts & -starts, unit);
    return {bursts / transfer.levels[transfer.levels_in_burst].size,
            bursts * static_cast<double>(round_up(burst, alignment) + unit - alignment)};
  }

  double tiles_unchanged(const InputTiling& input) const {
    double tiles = 1;
    for (int wheel = 0; wheel < input.first_wheel; ++wheel) tiles *= tiling_.wheel_steps[wheel];
    return tiles;
  }

  double tiles_sharing(int operand) const {
    double tiles = 1;
    for (int wheel = 0; wheel < tiling_.wheel_count; ++wheel) {
      if (tiling_.wheel_strides[wheel][operand] == 0) tiles *= tiling_.wheel_steps[wheel];
    }
    return tiles;
  }

  double vector_step(double elements, double cycles_per_repeat) const {
    return kInstructionCycles + elements * recipe_.value_bytes / kRepeatBytes * cycles_per_repeat;
  }

  double conversion(double elements, int stored_bytes) const {
    return stored_bytes == recipe_.value_bytes
               ? 0
               : (stored_bytes == 1 ? 3 : 1) * vector_step(elements, 1);
  }

  double preparation(const InputTiling& input, int index) const {
    const double lines = input.repeats_line ? 1 : tiling_.lines;
    const double made = lines * tiling_.pitch;
    double cycles = conversion(input.staged, element_bytes(recipe_, index));
    if (cycles == 0 && input.is_resident) cycles = vector_step(input.staged, 1);
    if (has(recipe_.scaled, index)) cycles += vector_step(input.staged, 1);
    if (input.expansion == Expansion::gather) cycles += kInstructionCycles + made / kGathered;
    if (input.expansion == Expansion::column) {
      const auto repeats = static_cast<double>(
          divide_up(std::int64_t{tiling_.pitch} * recipe_.value_bytes, kRepeatBytes));
      cycles += (1 + std::min(lines, repeats)) * kInstructionCycles + lines * repeats;
    }
    for (std::uint32_t done = 1; input.repeats_line && done < tiling_.lines; done *= 2) {
      cycles +=
          vector_step(static_cast<double>(std::min(done, tiling_.lines - done)) * tiling_.pitch, 1);
    }
    return cycles;
  }

  double table(const InputTiling& input) const {
    constexpr double kEntriesInRepeat = kRepeatBytes / 4;
    if (input.expansion != Expansion::gather) return 0;
    const double pass =
        static_cast<double>(divide_up(tiling_.pitch, kTableChunk) * kInstructionCycles) +
        tiling_.pitch / kEntriesInRepeat;
    return (3 + 5 * input.table.term_count) * pass +
           (input.repeats_line ? 0 : tiling_.pitch * (tiling_.lines - 1) / kEntriesInRepeat);
  }

  const Tiling& tiling_;
  const Recipe& recipe_;
};

}  // namespace ascend
}  // namespace tilecast
