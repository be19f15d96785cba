// Runs a lambda as a kernel, and gives back its profile in more detail than times.
#pragma once

#include "sim/listeners/timing/profiler.h"
#include "sim/support/bench.h"

namespace tilecast_sim::test {

/// The kernel must have no findings.
inline Profile profiled(Detail detail, const Rig& rig, const std::function<void()>& kernel) {
  Profiler profiler(detail);
  Device::get().add_listener(profiler);
  EXPECT_THAT(run(rig, kernel), testing::IsEmpty());
  Device::get().remove_listener(profiler);
  return profiler.take_profiles().at(0);
}

}  // namespace tilecast_sim::test
