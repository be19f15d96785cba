// The picture of a launch: when each pipe works and waits.
#pragma once

#include "sim/listeners/timing/replay.h"

namespace tilecast_sim::timing {

/// Finds the cores that are alike, and adds spans and waits to a profile that has its times. Gives
/// the number of spans.
std::size_t draw_timeline(const Rehearsal& rehearsal, Profile& profile);

}  // namespace tilecast_sim::timing
