// The control register of Ascend 950.
#include "tilecast_sim/a5/control.h"

#include "sim/device/machine/core.h"

namespace tilecast_sim {

Saturation saturation(Site site) {
  const Registers& registers = Core::enter(site).registers;
  return {registers.saturates_floats, registers.saturates_integers, registers.saturates_casts,
          registers.overrides_cast_traits};
}

}  // namespace tilecast_sim
