// How long the vector pipe takes over one instruction.
#pragma once

#include "sim/listeners/timing/costs.h"

namespace tilecast_sim::timing {

/// In cycles.
struct VectorTime {
  double occupied;  ///< Until the next instruction can start.
  /// From then until the results are there. Vector functions do not overlap, so for them this and
  /// the last only part the fixed cost from that of the data.
  double trailing;
  double conflicts;  ///< The part of `occupied` that bank conflicts add.
};

VectorTime time_of(const Instruction& instruction, const Costs& costs);

}  // namespace tilecast_sim::timing
