// A compiler lists the headers that it read, but not the places where it looked in vain.
#pragma once

#include "sim/toolchain/driver/options.h"
#include "sim/toolchain/project/layout.h"

namespace tilecast_sim::project {

/// Every existing file that an #include or a __has_include in `inputs` could mean, beside its own
/// file or in a folder that `command` searches. So the list changes when a new header appears.
Paths headers_in_reach(const driver::Words& command, const Paths& inputs);

}  // namespace tilecast_sim::project
