#pragma once

#include "sim/device/instructions/walk.h"
#include "tilecast_sim/lanes.h"

namespace tilecast_sim {

/// Checks a call's mask, count or repeats, and leaves the mask register as the call would. `width`
/// is the bits in an element of its widest operand. For wrong values, the extent is empty.
Extent take_lanes(Core& core, const Lanes& lanes, std::uint32_t width, const char* name, Site site);

/// What the hardware keeps of a `repeatTime`. Reports one that does not fit.
std::uint64_t take_repeats(Core& core, std::int64_t repeats, const char* name, Site site);

}  // namespace tilecast_sim
