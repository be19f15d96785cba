// The flags that queues raise for their buffers, or the Mutex ids that they pass on instead.
#pragma once

#include "sim/device/machine/core.h"

namespace tilecast_sim {

/// Gives a queue's new buffer its Mutex id, on an architecture that has them.
void give_mutex(Core& core, Buffer& buffer, Site site);

/// The buffer is no longer dealt out. Waits for its flag if it is free, and takes back its Mutex
/// id.
void retire(Core& core, Buffer& buffer, const char* name, Site site);

/// Takes an event id for the buffer and sets its flag.
void signal_for(Core& core, Buffer& buffer, Route route, const char* name, Site site,
                bool enqueues);

/// If the buffer has a flag up, waits for it and gives the id back.
void wait_for(Core& core, Buffer& buffer, const char* name, Site site);

}  // namespace tilecast_sim
