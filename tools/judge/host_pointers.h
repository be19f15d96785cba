// A card cannot reach the host's memory, but a simulated kernel runs in the host's process.
#pragma once

#include <optional>

#include "sim/device/machine/source_line.h"

namespace tilecast::judge {

/// From here on, a host address among a launch's arguments is replaced with one that faults. So a
/// kernel that uses it gets a finding at that line, and one that ignores it gets none.
void hide_host_memory_from_kernels();

/// The last launch that was given such an address, since the last call.
std::optional<tilecast_sim::Site> take_launch_with_host_pointer();

}  // namespace tilecast::judge
