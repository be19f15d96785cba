// What host code may ask in order to tile a kernel.
#pragma once

#include "kernel_tiling/kernel_tiling.h"
#include "register/tilingdata_base.h"
#include "tilecast_sim/host/a5_sizes.h"
#include "tilecast_sim/host/library_sizes.h"
#include "tilecast_sim/host/norm_sizes.h"
#include "tilecast_sim/host/quantise_sizes.h"
#include "tilecast_sim/host/selection_sizes.h"
#include "tilecast_sim/host/softmax_sizes.h"
#include "tilecast_sim/scratch_sizes.h"
#include "tiling/platform/platform_ascendc.h"
