// What Ascend 950 adds to the basic calls on tensors.
#pragma once

#include "tilecast_sim/a5/arithmetic.h"
#include "tilecast_sim/a5/limits.h"
#include "tilecast_sim/a5/moves.h"
#include "tilecast_sim/a5/scalar_forms.h"
#include "tilecast_sim/a5/scalars.h"
#include "tilecast_sim/a5/tuple.h"
