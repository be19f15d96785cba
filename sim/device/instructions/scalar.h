#pragma once

#include "sim/device/machine/core.h"

namespace tilecast_sim {

/// Announces a load or store by the scalar unit. Gives its host address, or null if it cannot be
/// made.
std::byte* scalar_access(Core& core, const char* name, Mode mode, const Local& place,
                         std::uint64_t bytes, Site site, bool through_pointer = false);
std::byte* scalar_access(Core& core, const char* name, Mode mode, const Global& place,
                         std::uint64_t bytes, Site site, bool through_pointer = false);

}  // namespace tilecast_sim
