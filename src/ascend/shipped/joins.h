// Chooses which sources of a join are read by strides, and which are expanded first.
#pragma once

#include "ascend/shipped/mover.h"

namespace tilecast {
namespace ascend {

/// A source in the form that a join could read by strides.
struct Compact {
  Held held;
  double expanding;  ///< The cycles that its expansions would take. 0 if there is no such choice.
};

struct FittedJoin {
  Fitted fitted;
  unsigned strided;  ///< A bit for each source.
  double cycles;
};

/// Whichever takes the least time, if the join runs so many `times`.
inline FittedJoin fit_join(const Grid& grid, Count bytes, const Arrangement& layout,
                           const std::vector<Compact>& compact, double times) {
  unsigned choices = 0;
  for (std::size_t i = 0; i < compact.size(); ++i)
    choices |= compact[i].expanding != 0 ? 1U << i : 0;
  FittedJoin best = {};
  for (unsigned strided = 0; strided <= choices; ++strided) {
    if ((strided & ~choices) != 0) continue;
    SweepFitter::Sources sources = {};
    double cycles = 0;
    for (std::size_t i = 0; i < compact.size(); ++i) {
      sources[i] = (strided >> i & 1) != 0 ? &compact[i].held.layout : &layout;
      cycles += (strided >> i & 1) != 0 ? 0 : compact[i].expanding;
    }
    const Fitted it = SweepFitter(grid, bytes, layout, sources).fit();
    cycles += times * it.cost.both();
    if (strided == 0 || cycles < best.cycles) best = {it, strided, cycles};
  }
  return best;
}

}  // namespace ascend
}  // namespace tilecast
