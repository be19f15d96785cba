// What the vendor's compiler knows without an #include. `tilecast cc` puts this before every
// source.
#pragma once

#include "tilecast_sim/device_rules.h"
#include "tilecast_sim/keywords.h"
#include "tilecast_sim/launch.h"
#include "tilecast_sim/print.h"
#include "tilecast_sim/system.h"

using float16_t = half;
using float32_t = float;
