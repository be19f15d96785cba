// What `kernel<<<blocks, ub, stream>>>(arguments)` becomes.
#pragma once

#include "tilecast_sim/base.h"

namespace tilecast_sim {

struct LaunchRequest {
  const char* kernel;
  Site site;
  int64_t blocks;
  void* stream;  ///< Null for the default one.
  bool auto_sync;
  void (*body)(const void* closure);  ///< Runs the kernel once, with fresh copies of its arguments.
  const void* closure;
};

/// Puts the launch on its stream. The closure is not used after this returns.
void launch(const LaunchRequest& request);

}  // namespace tilecast_sim
