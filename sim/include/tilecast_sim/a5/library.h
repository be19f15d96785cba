// What Ascend 950 adds to the advanced library.
#pragma once

#include "tilecast_sim/a5/arrays.h"
#include "tilecast_sim/a5/elementwise.h"
#include "tilecast_sim/a5/maths_configs.h"
#include "tilecast_sim/a5/scaling.h"
#include "tilecast_sim/a5/statistics.h"
