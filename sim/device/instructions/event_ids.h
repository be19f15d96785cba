// The flags that queues raise for their buffers.
#pragma once

#include "sim/device/machine/core.h"

namespace tilecast_sim {

/// Takes an event id for the buffer and sets its flag.
void signal_for(Core& core, Buffer& buffer, Route route, const char* name, Site site,
                bool enqueues);

/// If the buffer has a flag up, waits for it and gives the id back.
void wait_for(Core& core, Buffer& buffer, const char* name, Site site);

}  // namespace tilecast_sim
