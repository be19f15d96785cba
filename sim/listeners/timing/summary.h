// The parts of a profile that are drawn from a finished replay.
#pragma once

#include <span>

#include "sim/listeners/timing/recording.h"

namespace tilecast_sim::timing {

Roofline roofline_of(std::uint64_t bytes_read, std::uint64_t bytes_written, const Costs& costs);

/// Fills in the counts, lines, busy times and bound, and makes spans refer to `profile.lines`.
void summarise(std::span<const Recording> blocks, Profile& profile);

}  // namespace tilecast_sim::timing
