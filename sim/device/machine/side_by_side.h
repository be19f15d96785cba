#pragma once

#include <optional>

#include "sim/device/machine/attempt.h"

namespace tilecast_sim {

/// Runs the blocks on several host threads. If they turn out to affect each other, gives nothing
/// and leaves global memory as it was.
std::optional<Outcome> run_side_by_side(const Attempt::Setting& setting);

}  // namespace tilecast_sim
