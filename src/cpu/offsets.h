#pragma once

#include <cstdint>
#include <span>

#include "cpu/scratch.h"

namespace tilecast::cpu {

/// One level of a loop nest over memory.
struct Level {
  std::int64_t size;
  std::int64_t step;  ///< In bytes.
};

/// Flattens a nest, innermost level first, into the list of the offsets that it visits.
inline std::span<std::int64_t> list_offsets(std::span<const Level> levels, std::int64_t first,
                                            Scratch& scratch) {
  std::int64_t count = 1;
  for (const Level& level : levels) count *= level.size;
  auto* offsets = scratch.take<std::int64_t>(count);
  offsets[0] = first;
  std::int64_t listed = 1;
  for (const Level& level : levels) {
    for (std::int64_t i = listed; i < listed * level.size; ++i) {
      offsets[i] = offsets[i - listed] + level.step;
    }
    listed *= level.size;
  }
  return {offsets, static_cast<std::size_t>(count)};
}

}  // namespace tilecast::cpu
