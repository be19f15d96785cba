// The control register of Ascend 950.
#pragma once

#include "tilecast_sim/base.h"

namespace tilecast_sim {

/// What the control register says about results that do not fit their type.
struct Saturation {
  bool floats;            ///< Bit 48 is clear: half arithmetic and casts to floats saturate.
  bool integers;          ///< Bit 53 is set: integer arithmetic saturates.
  bool casts;             ///< Bit 59 is clear: casts to integers saturate.
  bool overrides_traits;  ///< Bit 60 is set: these govern a cast, and its own SatMode is ignored.
};

/// Of the running core.
Saturation saturation(Site site);

}  // namespace tilecast_sim
