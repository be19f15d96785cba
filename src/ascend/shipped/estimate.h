// A rough guess at a tiling's cycles, good enough to choose among tilings. Its figures are the
// vendor's published rates for Atlas A2. Host code. C++14, like tiling.h.
#pragma once

#include <algorithm>

#include "ascend/shipped/draft.h"

namespace tilecast {
namespace ascend {

class Estimate {
 public:
  Estimate(const Tiling& tiling, const Recipe& recipe) : tiling_(tiling), recipe_(recipe) {}

  double cycles() const {
    const double tiles = static_cast<double>(divide_up(tiling_.tiles, tiling_.cores));
    const double elements = static_cast<double>(tiling_.pitch) * tiling_.lines;
    const Copies store = copies(tiling_.output, 0, recipe_.stored_bytes);
    const double compute = recipe_.has_planes ? recipe_.steps * plane_step() + gather(elements)
                                              : recipe_.steps * vector_step(elements, 2) +
                                                    conversion(elements, recipe_.stored_bytes);
    // The cycles for which each resource is busy.
    double hbm = 0;
    double l2 = tiles * store.bytes;
    double loads = 0;
    double queueing = 0;
    double vector = tiles * compute;
    double first_load = 0;
    double tables = recipe_.has_planes ? table(2, tiling_.lines, tiling_.pitch) : 0;
    double first_tile = alone(store) + compute;
    for (int i = 0; i < kMaxInputs; ++i) {
      if (!has(recipe_.reads, i)) continue;
      const InputTiling& input = tiling_.inputs[i];
      const Copies load = copies(input.transfer, i + 1, element_bytes(recipe_, i));
      const double times =
          std::min(tiles, 1 + (tiles - 1) / static_cast<double>(tiles_unchanged(tiling_, input)));
      hbm += from_hbm(load) * tiling_.tiles / tiles_sharing(i + 1) / tiling_.cores;
      l2 += load.bytes * times;
      queueing =
          std::max(queueing, times * tiling_.cores * kSameLineCycles / lines_of(load, i + 1));
      loads += alone(load) * times;
      vector += preparation(input, i) * times;
      first_load += std::max(alone(load), load.bytes * tiling_.cores / kHbmBytes);
      first_tile += preparation(input, i) * times / tiles;
      if (input.expansion == Expansion::gather)
        tables +=
            table(input.table.term_count, input.repeats_line ? 1 : tiling_.lines, input.period);
    }
    hbm *= tiling_.cores / static_cast<double>(kHbmBytes);
    l2 *= tiling_.cores / static_cast<double>(kL2Bytes);
    first_tile += std::max(first_load, tables);
    // A buffer is not loaded again until its load has arrived and been used.
    const double turns = (tiles * kLatencyCycles + loads + vector) / kQueueBuffers;
    const double stores = tiles * alone(store);
    // Pipes overlap, though never perfectly. That breaks ties in favour of less work.
    return std::max({hbm, l2, queueing, loads, stores, vector, turns}) * (tiles - 1) / tiles +
           first_tile + (l2 + loads + stores + vector) / 64;
  }

 private:
  // Bytes in a cycle: for all cores together, and then for one.
  static constexpr int kHbmBytes = 780;
  static constexpr int kL2Bytes = 2800;
  static constexpr int kCoreBytes = 140;

  static constexpr int kLatencyCycles = 580;
  static constexpr int kCopyCycles = 30;
  static constexpr int kBurstCycles = 4;
  static constexpr int kSameLineCycles = 17;  ///< Cores take turns at a line of L2.
  static constexpr int kInstructionCycles = 26;
  static constexpr int kGathered = 5;  ///< Elements in a cycle.

  struct Copies {
    double calls;
    double bursts;
    double asked;
    double bytes;  ///< What is moved, in whole pieces.
  };

  static double alone(const Copies& copies) {
    return copies.calls * kCopyCycles + copies.bursts * kBurstCycles + copies.bytes / kCoreBytes;
  }

  /// HBM reaches its full rate only for copies of 16 KiB or so, and loses up to 30% to
  /// misalignment.
  static double from_hbm(const Copies& copies) {
    const double for_size = 1 + std::max(0.0, 1 - copies.asked / copies.calls / (16 << 10)) / 3;
    return std::min(copies.bytes, copies.asked / 0.7) * for_size;
  }

  Copies copies(const Transfer& transfer, int operand, std::int64_t element) const {
    const Bursts bursts = bursts_of(tiling_, transfer, operand, element);
    const std::int64_t unit = bursts.bytes <= 128   ? 128
                              : bursts.bytes <= 256 ? 256
                                                    : kBoundaryBytes;
    const std::int64_t alignment = std::min(bursts.alignment, unit);
    const auto count = static_cast<double>(bursts.count);
    return {count / transfer.levels[transfer.levels_in_burst].size, count,
            count * static_cast<double>(bursts.bytes),
            count * static_cast<double>(round_up(bursts.bytes, alignment) + unit - alignment)};
  }

  double tiles_sharing(int operand) const {
    double tiles = 1;
    for (int wheel = 0; wheel < tiling_.wheel_count; ++wheel) {
      if (tiling_.wheel_strides[wheel][operand] == 0) tiles *= tiling_.wheel_steps[wheel];
    }
    return tiles;
  }

  /// The lines of L2 over which the operand's different loads are spread.
  double lines_of(const Copies& load, int operand) const {
    return std::max(1.0, tiling_.tiles / tiles_sharing(operand) * load.asked / kBoundaryBytes);
  }

  double vector_step(double elements, double cycles_per_repeat) const {
    return kInstructionCycles + elements * recipe_.value_bytes / kRepeatBytes * cycles_per_repeat;
  }

  /// Between a 64-bit sum and a product.
  double plane_step() const { return 16 * vector_step(tiling_.plane, 2); }

  static double gather(double elements) { return kInstructionCycles + elements / kGathered; }

  /// Repeating the first `made` elements until there are `wanted`.
  double repetition(double made, double wanted) const {
    return made < wanted
               ? vector_step(std::min(made, wanted - made), 1) + repetition(2 * made, wanted)
               : 0;
  }

  double conversion(double elements, int stored_bytes) const {
    return stored_bytes == recipe_.value_bytes
               ? 0
               : (stored_bytes == 1 ? 3 : 1) * vector_step(elements, 1);
  }

  /// Brcb takes a cycle for eight blocks, and GatherMask two for a repeat.
  double stretching(const InputTiling& input) const {
    const std::int64_t bytes = std::int64_t{input.stretch} * recipe_.value_bytes;
    const bool has_pattern = bytes <= kMostPatternBlocks * kBlockBytes;
    const std::int64_t blocks = input.staged * (has_pattern ? divide_up(bytes, kBlockBytes) : 1);
    const std::int64_t elements = std::int64_t{tiling_.row} * tiling_.piece / input.stretch;
    const std::int64_t repeats =
        has_pattern ? blocks / 8 : elements * divide_up(bytes, kRepeatBytes);
    const std::int64_t cycles =
        divide_up(blocks, kStretchBlocks) * 3 * kInstructionCycles + blocks / 8 + 2 * repeats;
    return static_cast<double>(cycles);
  }

  double preparation(const InputTiling& input, int index) const {
    const double lines = input.repeats_line ? 1 : tiling_.lines;
    double cycles = conversion(input.staged, element_bytes(recipe_, index));
    if (cycles == 0 && input.is_copied) cycles = vector_step(input.staged, 1);
    if (recipe_.has_planes) cycles += 2 * vector_step(2.0 * tiling_.plane, 2);
    if (has(recipe_.scaled, index))
      cycles += recipe_.has_planes ? plane_step() : vector_step(input.staged, 1);
    if (input.expansion == Expansion::gather)
      cycles += gather(lines * input.period) + repetition(input.period, tiling_.pitch);
    if (input.expansion == Expansion::stretch) cycles += stretching(input);
    if (input.expansion == Expansion::column && lines == 1)
      return cycles + kInstructionCycles + vector_step(1.0 * tiling_.lines * tiling_.pitch, 1);
    if (input.expansion == Expansion::column) {
      const auto repeats = static_cast<double>(
          divide_up(std::int64_t{tiling_.pitch} * recipe_.value_bytes, kRepeatBytes));
      cycles += (1 + std::min(lines, repeats)) * kInstructionCycles + lines * repeats;
    }
    return cycles + repetition(lines * tiling_.pitch, 1.0 * tiling_.lines * tiling_.pitch);
  }

  static double table(int terms, double lines, std::uint32_t width) {
    constexpr double kEntriesInRepeat = kRepeatBytes / 4.0;
    const double pass = static_cast<double>(divide_up(width, kTableChunk) * kInstructionCycles) +
                        width / kEntriesInRepeat;
    return (3 + 5 * terms) * pass + width * (lines - 1) / kEntriesInRepeat;
  }

  const Tiling& tiling_;
  const Recipe& recipe_;
};

}  // namespace ascend
}  // namespace tilecast
