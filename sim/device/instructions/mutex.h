// The pool of Mutex ids, which a kernel and its queues share.
#pragma once

#include "sim/device/machine/core.h"

namespace tilecast_sim {

/// The lowest free id. If there is none, this is -1 and the block stops.
int take_mutex(Core& core, MutexState::Owner owner, Site site);

/// False if the id is held, and then the block stops.
bool is_unlocked(Core& core, int id, const char* name, Site site);

}  // namespace tilecast_sim
