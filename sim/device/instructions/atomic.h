#pragma once

#include <cstddef>
#include <cstdint>

#include "tilecast_sim/sync.h"

namespace tilecast_sim {

/// Combines the whole elements in `bytes` of `from` into `to`. Neither need be aligned.
void combine(Atomic operation, Type type, std::byte* to, const std::byte* from,
             std::uint64_t bytes);

}  // namespace tilecast_sim
