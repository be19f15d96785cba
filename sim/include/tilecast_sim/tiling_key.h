// What a kernel's entry says about its tiling.
#pragma once

#include "tilecast_sim/base.h"

namespace tilecast_sim {

/// The one that ICPU_SET_TILING_KEY set.
uint64_t tiling_key();

}  // namespace tilecast_sim

// A project's build compiles the kernel for one key, and defines these itself.
#ifndef TILING_KEY_VAR
#define TILING_KEY_VAR (::tilecast_sim::tiling_key())
#endif
#ifndef TILING_KEY_IS
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#endif
#ifndef REGISTER_TILING_DEFAULT
#define REGISTER_TILING_DEFAULT(...)
#endif

// The build reads the condition, which is a string, from the source.
#ifndef REGISTER_TILING_FOR_TILINGKEY
#define REGISTER_TILING_FOR_TILINGKEY(condition, ...)
#endif
#define REGISTER_NONE_TILING

#ifndef KERNEL_TASK_TYPE
#define KERNEL_TASK_TYPE(key, type) \
  if (TILING_KEY_VAR == (key)) ::tilecast_sim::declare_kernel_type<type>();
#endif
