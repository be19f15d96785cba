// The register API of Ascend 950.
#pragma once

#include "tilecast_sim/a5/reg/transfers.h"
