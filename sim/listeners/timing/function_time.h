// How long a vector function takes on a core with vector registers.
#pragma once

#include <span>

#include "sim/arch/register_work.h"
#include "sim/listeners/timing/vector_time.h"

namespace tilecast_sim::timing {

/// Schedules the steps on the core's units. The start of the function counts as `trailing`.
VectorTime function_time(std::span<const RegisterStep> steps, const Pace& pace);

/// The same for a call of the tensor API, which is a loop of loads, arithmetic and stores.
VectorTime tensor_call_time(const Instruction& instruction, const Pace& pace);

}  // namespace tilecast_sim::timing
