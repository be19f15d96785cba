// Shares the tiles among the cores. They start one after another, so the first ones take more.
#pragma once

#include <cmath>

#include "ascend/shipped/box.h"

namespace tilecast {
namespace ascend {

/// A tile takes `pace` cycles, and a core starts `stagger` after the one before. Gives the cycles
/// from the start of the first core to the end of the last.
inline double share_tiles(Count tiles, Count cores, double pace, double stagger, Shares& shares) {
  const double lag = std::min(stagger / pace, (kExtraTiles - 1.0) / static_cast<double>(cores));
  const auto most_behind = static_cast<Count>(std::ceil(lag * static_cast<double>(cores) / 2));
  const Count least = std::max<Count>(tiles / cores - most_behind, 1);
  shares = {static_cast<std::uint32_t>(least), {}};
  double end = static_cast<double>(least) * pace + static_cast<double>(cores - 1) * stagger;
  // Each tile that is left goes to the core that would finish it first.
  for (Count left = tiles - least * cores; left > 0; --left) {
    const auto ends = [&](int extra, double by) { return extra + shares.takers[extra] * by; };
    int best = kNone;
    for (int extra = 0; extra < kExtraTiles; ++extra) {
      if (shares.takers[extra] < cores && (best == kNone || ends(extra, lag) < ends(best, lag)))
        best = extra;
    }
    end = std::max(end, (static_cast<double>(least + 1) + ends(best, stagger / pace)) * pace);
    ++shares.takers[best];
  }
  return end;
}

}  // namespace ascend
}  // namespace tilecast
