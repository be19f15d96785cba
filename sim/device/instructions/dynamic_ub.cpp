#include "sim/device/machine/core.h"
#include "tilecast_sim/launch.h"

namespace tilecast_sim {

bool grant_dynamic_ub(uint64_t bytes, Site launch) {
  Core& core = Core::enter(launch);
  if (bytes <= core.ub().size()) return true;
  core.error(Check::bad_parameter, launch,
             "the launch asks for L2 control, or for more dynamic UB than a core's {} bytes",
             core.ub().size())
      .fix("pass a size that fits, 0 or nullptr second in <<<>>>");
  return false;
}

}  // namespace tilecast_sim
