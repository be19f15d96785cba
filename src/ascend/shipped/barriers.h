// Finds which moves and stages must wait for each other. The others need no barrier between them.
#pragma once

#include "ascend/shipped/buffers.h"

namespace tilecast {
namespace ascend {

using Rivals = std::array<std::uint32_t, kStepNumbers>;

/// The buffers must have their places.
inline Rivals find_rivals(const std::vector<Buffer>& buffers) {
  Rivals rivals = {};
  for (const Buffer& written : buffers) {
    std::uint32_t users = 0;
    for (const Buffer& other : buffers) users |= other.overlaps(written) ? other.users : 0;
    for (int step = 0; step < kStepNumbers && (users >> step) != 0; ++step) {
      if ((written.writers >> step & 1) != 0) rivals[step] |= users;
      if ((users >> step & 1) != 0) rivals[step] |= written.writers;
    }
  }
  return rivals;
}

/// In a tile that this wheel turned to reach.
inline int count_barriers(const std::vector<Step>& steps, const Rivals& rivals, int wheel) {
  int barriers = 0;
  std::uint32_t running = 0;
  for (int tile = 0; tile < 2; ++tile) {  // The first only leaves its last steps running.
    for (const Step& step : steps) {
      if (step.wheel > wheel) continue;
      const bool waits = (running & rivals[step.number]) != 0;
      barriers += waits ? tile : 0;
      running = (waits ? 0 : running) | 1U << step.number;
    }
  }
  return barriers;
}

}  // namespace ascend
}  // namespace tilecast
