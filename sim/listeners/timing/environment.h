// The profiler that TILECAST_SIM_PROFILE asks for.
#pragma once

#include <memory>
#include <optional>

#include "sim/device/machine/listener.h"

namespace tilecast_sim {

/// Null if the variable is not set.
std::unique_ptr<Listener> profiler_from_environment();

/// The modelled microseconds of all launches so far. Nothing if the variable is not set.
std::optional<double> modelled_clock();

}  // namespace tilecast_sim
