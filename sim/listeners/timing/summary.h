// The parts of a profile that one replay gives.
#pragma once

#include <span>

#include "sim/listeners/timing/memory_system.h"

namespace tilecast_sim::timing {

Roofline roofline_of(std::uint64_t bytes_read, std::uint64_t bytes_written, const Costs& costs);

/// Replays the launch, and fills in all that Detail::times has. From then on, the lines of the
/// blocks' steps and transfers are indices into `profile.lines`.
void summarise(std::span<Recording> blocks, int cores, const Costs& costs, MemorySystem& memory,
               Profile& profile);

}  // namespace tilecast_sim::timing
