// The tests of this folder are compiled for Ascend 950, and run on it.
#pragma once

#include "sim/support/twins.h"

namespace tilecast_sim::test {

/// Without auto-sync, as the vendor builds its operators for these chips.
inline Rig on_950(int blocks = 1) {
  return {.blocks = blocks, .auto_sync = false, .architecture = find_architecture(3510)};
}

}  // namespace tilecast_sim::test
