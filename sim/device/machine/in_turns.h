#pragma once

#include "sim/device/machine/attempt.h"

namespace tilecast_sim {

/// Runs one block at a time, in order. A block that must wait keeps its thread, and the next block
/// gets a new one.
Outcome run_in_turns(const Attempt::Setting& setting);

}  // namespace tilecast_sim
