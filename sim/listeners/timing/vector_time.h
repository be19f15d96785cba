// How long the vector pipe takes over one instruction.
#pragma once

#include "sim/listeners/timing/costs.h"

namespace tilecast_sim::timing {

/// In cycles.
struct VectorTime {
  double occupied;   ///< Until the next instruction can start.
  double trailing;   ///< From then until the results are there.
  double conflicts;  ///< The part of `occupied` that bank conflicts add.
};

VectorTime time_of(const Instruction& instruction, const Costs& costs);

}  // namespace tilecast_sim::timing
