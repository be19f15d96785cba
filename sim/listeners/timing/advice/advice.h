// What to change in a kernel. Each cause of lost time is taken out of the recording, and the
// launch is replayed without it.
#pragma once

#include "sim/listeners/timing/replay.h"

namespace tilecast_sim::timing {

/// The largest saving first. `profile` is that of the launch as it is.
std::vector<Advice> advise(const Rehearsal& rehearsal, const Profile& profile);

}  // namespace tilecast_sim::timing
