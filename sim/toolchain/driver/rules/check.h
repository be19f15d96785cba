// Has Clang look for what the vendor's compiler would refuse.
#pragma once

#include <string>

#include "sim/toolchain/driver/options.h"

namespace tilecast_sim::driver {

/// The start of the one line that says so. The reason follows.
inline constexpr const char* kRulesUnchecked =
    "tilecast: note: the device rules were not checked: ";

struct RulesReport {
  std::string findings;   ///< Ready to print.
  std::string unchecked;  ///< Why not all rules were checked, or empty.
  bool has_errors = false;
  bool has_warnings = false;
};

/// The program that does the reading.
std::string clang_for_rules();

/// Prints nothing but its commands, so it can run beside the real build. `reading` is the
/// preprocessor's flags with the source, and `device_macros` those that only device code has.
RulesReport check_device_rules(const Options& options, const Words& reading,
                               const Words& device_macros);

}  // namespace tilecast_sim::driver
