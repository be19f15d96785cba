// The arithmetic in which Ascend 950 goes beyond the loops of loops.h, or differs from them.
#pragma once

#include "sim/device/instructions/walk.h"
#include "tilecast_sim/vector.h"

namespace tilecast_sim::lanewise {

/// Computes one element at a time. False, with nothing done, if a loop gives the same results.
bool compute_rare(const Registers& registers, const Walk& walk, Op op, const Call& call);

}  // namespace tilecast_sim::lanewise
