#pragma once

#include "sim/device/machine/core.h"

namespace tilecast_sim {

/// Adds a note for each call that has made buffers for the present TPipe.
Notes list_buffers(Notes notes, const Buffers& buffers);

}  // namespace tilecast_sim
