// Many vector kernels include this without using it.
#pragma once

#include "tilecast_sim/library_tiling.h"
#include "tilecast_sim/out_of_scope.h"

using TCubeTiling = tilecast_sim::Cube<>;
