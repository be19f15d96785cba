// The discrete-event simulation that turns recordings into times.
#pragma once

#include <span>

#include "sim/listeners/timing/memory_system.h"

namespace tilecast_sim::timing {

/// Fills in the time, timeline and traffic of `profile`, and the times of the recordings' lines.
/// Spans name a line by its place among those of all the recordings, laid end to end.
void replay(std::span<Recording> blocks, int cores, const Costs& costs, MemorySystem& memory,
            Profile& profile);

}  // namespace tilecast_sim::timing
