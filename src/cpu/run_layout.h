#pragma once

#include <array>
#include <cstdint>

#include "cpu/moves.h"
#include "cpu/tiling.h"

namespace tilecast::cpu {

/// Where one operand's elements lie within a run: dense pieces, found by nested levels. Axes that
/// the plan had to keep apart for another operand's sake are merged here.
struct RunLayout {
  /// Every level but the last at least doubles a run, and runs that are buffered are short.
  static constexpr int kMaxLevels = 16;

  /// The operand is not dense in the run.
  RunLayout(const Call& call, const Tiling& tiling, int operand)
      : piece(size_of(call.stored_type(operand))) {
    const std::int64_t element = piece;
    for (int axis = 0; axis <= tiling.cut; ++axis) {
      const Level level = {axis < tiling.cut ? call.plan().axes[axis].size : tiling.run_rows,
                           call.plan().axes[axis].stride[operand] * element};
      if (count == 0 && level.stride == piece) {
        piece *= level.size;
      } else if (count > 0 && level.stride == levels[count - 1].stride * levels[count - 1].size) {
        levels[count - 1].size *= level.size;
      } else {
        levels[count++] = level;
      }
    }
    packed[0] = piece;
    for (int i = 1; i < count; ++i) packed[i] = packed[i - 1] * levels[i - 1].size;
  }

  /// The last run along the cut axis is shorter, which only the outermost level notices.
  void resize(std::int64_t bytes) {
    Level& top = levels[count - 1];
    if (bytes != top.size * packed[count - 1]) top.size = bytes / packed[count - 1];
  }

  /// A level beyond the outermost has one step.
  Level level(int i) const { return i < count ? levels[i] : Level{1, 0}; }

  std::int64_t piece;  ///< In bytes.
  int count = 0;
  std::array<Level, kMaxLevels> levels;         ///< Innermost first.
  std::array<std::int64_t, kMaxLevels> packed;  ///< The bytes that one step of a level packs to.
};

}  // namespace tilecast::cpu
