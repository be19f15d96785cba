// Preprocesses with the host's compiler, rewrites the result, compiles it and links.
#pragma once

#include "sim/toolchain/driver/options.h"

namespace tilecast_sim::driver {

/// Throws CommandFailed or SourceError for a fault in the program, and otherwise std::exception.
void build(const Options& options);

}  // namespace tilecast_sim::driver
