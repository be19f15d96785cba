#pragma once

#include <cstdint>
#include <string>

#include "sim/arch/chip.h"

namespace tilecast_sim {

struct Settings {
  const Chip* chip = &chips().front();
  int cores = chip->vector_cores;
  int megahertz = 0;  ///< For the timing model. 0 stands for the chip's.
  int threads = 1;    ///< The host's.
  /// Whether findings are printed, and errors make the process fail. If not, they are only
  /// returned.
  bool announces = true;
  /// Without `announces`: how much of each launch's text is printed all the same.
  std::uint64_t quiet_text_bytes = 0;
  bool is_strict = false;  ///< A warning makes the process fail too.
  /// False acts as if every kernel had been compiled with `--cce-auto-sync=off`.
  bool allows_auto_sync = true;
  std::string findings_file;  ///< Takes one line of JSON for each finding.
};

/// If the chip is of another architecture, this one's default chip and its cores stand in.
Settings suited_to(const Architecture& architecture, Settings settings);

/// That of TILECAST_SIM_CHIP, or null. Throws std::invalid_argument if the name is unknown.
const Chip* named_chip();

/// From the TILECAST_SIM_* variables. Throws std::invalid_argument, naming one that is wrong.
Settings settings_from_environment();

}  // namespace tilecast_sim
