#pragma once

#include "sim/device/machine/core.h"

namespace tilecast_sim {

/// What InitSocState does, and so making or resetting a TPipe.
void init_soc_state(Core& core, const Origin& origin);

}  // namespace tilecast_sim
