// The order of the calls within a stage.
#pragma once

#include <vector>

#include "ascend/schedule.h"
#include "ascend/schedule/stages.h"

namespace tilecast::ascend::scheduling {

/// Orders each stage so that few values are alive at once. Then adds a copy wherever a call would
/// overwrite a value that is still needed.
void order_calls(Staged& staged);

/// Moves each call up to just after the last that it must wait for, so that independent calls share
/// a barrier. Gives the number of barriers.
int place_barriers(std::vector<ScheduledCall>& calls, int slots);

/// For each value, the place in its own stage of the last call that reads it. None if an edge does.
std::vector<int> last_reads(const Staged& staged);

}  // namespace tilecast::ascend::scheduling
