// Many vector kernels include this without using it.
#pragma once

#include "tilecast_sim/cube.h"
#include "tilecast_sim/library_tiling.h"

using TCubeTiling = tilecast_sim::Cube<>;
