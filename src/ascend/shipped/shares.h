// Shares the tiles among the cores. They start one after another, so the first ones take more.
#pragma once

#include "ascend/shipped/box.h"

namespace tilecast {
namespace ascend {

/// A tile takes `pace` cycles, and a core starts `stagger` after the one before. Gives the cycles
/// from the start of the first core to the end of the last.
inline double share_tiles(Count tiles, Count cores, double pace, double stagger, Shares& shares) {
  const auto all = static_cast<double>(cores);
  const double lag = std::min(stagger / pace, (kExtraTiles - 2) / all);  // In tiles.
  const Count least = std::max<Count>(tiles / cores - static_cast<Count>(lag * all / 2) - 1, 1);
  const Count extras = tiles - least * cores;
  // The cores that can end their nth extra tile by the time that the first ends `by` of them.
  const auto takers = [&](int nth, double by) {
    return by < nth + 1 ? 0 : static_cast<Count>(std::min((by - nth - 1) / lag + 1, all));
  };
  double by = 2 * kExtraTiles;
  for (double step = kExtraTiles; step > lag / 4; step /= 2) {
    Count taken = 0;
    for (int nth = 0; nth < kExtraTiles; ++nth) taken += takers(nth, by - step);
    if (taken >= extras) by -= step;
  }
  shares = {static_cast<std::uint32_t>(least), {}};
  double end = static_cast<double>(least) * pace + (all - 1) * stagger;
  for (Count nth = 0, left = extras; left > 0; left -= shares.takers[nth++]) {
    const Count some = std::min(takers(static_cast<int>(nth), by), left);
    shares.takers[nth] = static_cast<std::uint32_t>(some);
    end = std::max(
        end, static_cast<double>(least + nth + 1) * pace + static_cast<double>(some - 1) * stagger);
  }
  return end;
}

}  // namespace ascend
}  // namespace tilecast
