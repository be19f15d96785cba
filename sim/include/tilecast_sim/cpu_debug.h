// What the macros of tikicpulib.h call.
#pragma once

#include "tilecast_sim/launch.h"

enum class KernelMode { MIX_MODE = 0, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

namespace tilecast_sim {

void* allocate_shared(size_t bytes, Site site);
void free_shared(void* pointer, Site site);
void set_kernel_mode(KernelMode mode, Site site);

/// There is one key for the process. It starts as 0.
void set_tiling_key(uint64_t key);
uint64_t tiling_key();

/// Needs no context, and ignores the request's stream.
void launch_and_wait(const LaunchRequest& request);

template <class Body>
void run_kernel_function(const char* kernel, Site site, int64_t blocks, bool auto_sync,
                         const Body& body) {
  LaunchRequest request = {};
  request.kernel = kernel;
  request.site = site;
  request.architecture = TILECAST_ARCH;
  request.blocks = blocks;
  request.auto_sync = auto_sync;
  request.body = [](const void* closure) { (*static_cast<const Body*>(closure))(); };
  request.closure = &body;
  launch_and_wait(request);
}

}  // namespace tilecast_sim
