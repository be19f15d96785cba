// What host code may ask in order to tile a kernel.
#pragma once

#include "kernel_tiling/kernel_tiling.h"
#include "tilecast_sim/scratch_sizes.h"
#include "tiling/platform/platform_ascendc.h"
