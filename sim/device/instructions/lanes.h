#pragma once

#include "sim/device/instructions/walk.h"
#include "tilecast_sim/lanes.h"

namespace tilecast_sim {

/// Checks a call's mask, count or repeats, and leaves the mask register as the call would. `width`
/// is the bits in an element of its widest operand. For a wrong count, the extent is empty.
Extent take_lanes(Core& core, const Lanes& lanes, std::uint32_t width, const char* name, Site site);

/// Checks the count of a call that does not pass it through the mask register.
Extent take_count(Core& core, std::uint64_t count, const char* name, Site site);

/// What the hardware keeps of a `repeatTime`. Reports one that does not fit.
std::uint64_t take_repeats(Core& core, std::int64_t repeats, const char* name, Site site);

/// A routine runs an instruction of its own on the first `lanes` lanes. That needs normal mode, and
/// the mask stays behind.
void use_lanes_inside(Core& core, std::uint64_t lanes, const char* name, Site site);

/// The first `lanes` bits.
std::array<std::uint64_t, 2> lanes_as_bits(std::uint64_t lanes);

}  // namespace tilecast_sim
