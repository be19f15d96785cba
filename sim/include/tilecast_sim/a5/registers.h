// The register API of Ascend 950.
#pragma once

#include "tilecast_sim/a5/reg/arithmetic.h"
#include "tilecast_sim/a5/reg/casts.h"
#include "tilecast_sim/a5/reg/intrinsics.h"
#include "tilecast_sim/a5/reg/masks.h"
#include "tilecast_sim/a5/reg/moves.h"
#include "tilecast_sim/a5/reg/reductions.h"
#include "tilecast_sim/a5/reg/transfers.h"
