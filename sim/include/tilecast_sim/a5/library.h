// What Ascend 950 adds to the advanced library.
#pragma once

#include "tilecast_sim/a5/maths_configs.h"
