#include "sim/device/machine/core.h"
#include "tilecast_sim/launch.h"

namespace tilecast_sim {

void refuse_dynamic_ub(const void* site) {
  const Site launch = *static_cast<const Site*>(site);
  Core& core = Core::enter(launch);
  core.error(Check::bad_parameter, launch,
             "the launch asks for dynamic UB or L2 control, which is not simulated")
      .fix("pass 0 or nullptr second in <<<>>>, and take UB from a TPipe");
}

}  // namespace tilecast_sim
