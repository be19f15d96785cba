// Picks the vendor's rules out of Clang's errors.
#pragma once

#include "sim/toolchain/driver/rules/device_view.h"

namespace tilecast_sim::driver {

/// Any other error may come from the simulator's headers, and is not held against the user.
void check_diagnostics(std::string_view printed, const SourceMap& map, const Landmarks& landmarks,
                       Findings& findings);

/// With the true name of its file.
std::string first_error(std::string_view printed, const SourceMap& map);

}  // namespace tilecast_sim::driver
