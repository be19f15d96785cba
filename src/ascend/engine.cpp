#include "ascend/engine.h"

#include "core/refuse.h"

namespace tilecast::ascend {

void run(const Job& job) { refuse<DeviceError>(job.who, "this build has no kernel"); }

double time_kernel(const Job& job) { refuse<DeviceError>(job.who, "this build has no kernel"); }

std::string describe(const Job& job, std::string_view /*backend*/,
                     std::span<const std::string> /*names*/) {
  refuse<DeviceError>(job.who, "this build has no kernel");
}

}  // namespace tilecast::ascend
