// The vendor's way to run a kernel on the CPU, without the ACL runtime.
#pragma once

// Programs count on the vendor's header for these.
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cassert>
#include <cstdint>
#include <cstdio>
#include <iostream>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "tilecast_sim/cpu_debug.h"
#include "tilecast_sim/keywords.h"

namespace AscendC {

inline void* GmAlloc(size_t size, TILECAST_HERE) {
  return tilecast_sim::allocate_shared(size, site);
}
inline void GmFree(void* ptr, TILECAST_HERE) { tilecast_sim::free_shared(ptr, site); }
inline void SetKernelMode(KernelMode mode, TILECAST_HERE) {
  tilecast_sim::set_kernel_mode(mode, site);
}

}  // namespace AscendC

#ifdef TILECAST_SIM_NO_AUTO_SYNC
#define TILECAST_SIM_ICPU_AUTO_SYNC false
#else
#define TILECAST_SIM_ICPU_AUTO_SYNC true
#endif

#define ICPU_SET_TILING_KEY(key) ::tilecast_sim::set_tiling_key(key)

// The call is written out, so that overloads, deduction and default arguments all work.
#define ICPU_RUN_KF(func, blocks, ...)                                             \
  ::tilecast_sim::run_kernel_function(#func, ::tilecast_sim::Site::here(), blocks, \
                                      TILECAST_SIM_ICPU_AUTO_SYNC, [&] { func(__VA_ARGS__); })
