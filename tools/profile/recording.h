// Runs what is to be profiled.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/device/machine/settings.h"
#include "sim/listeners/timing/profile.h"
#include "tools/profile/command.h"

namespace tilecast::profile {

struct Recording {
  std::string subject;
  std::string chip;
  int cores = 0;
  std::vector<tilecast_sim::Profile> launches;
  /// For an operator call, from its operands. A program's comes from what its launches touch.
  std::optional<double> roofline_us;
  std::vector<std::string> findings;  ///< Each is JSON. They have been shown on standard error.
  std::string failure;                ///< Empty if all went well.
};

/// The failure of a run in which a check found an error.
inline constexpr const char* kSimulatorError =
    "the simulator found an error, so the modelled times may mislead";

/// Throws ValueError for a chip that has none.
void require_timing_data(const tilecast_sim::Chip& chip);

/// Runs our kernel, or the one that the options name.
Recording record_call(const ProfileOptions& options, const tilecast_sim::Settings& settings);

Recording record_program(const ProfileOptions& options, const tilecast_sim::Settings& settings);

}  // namespace tilecast::profile
