// Operator projects on the command line.
#pragma once

#include "sim/toolchain/driver/options.h"

namespace tilecast_sim::driver {

/// Builds each project's host code and aclnn API, and adds those to the options.
Options with_projects_built(Options options);

}  // namespace tilecast_sim::driver
