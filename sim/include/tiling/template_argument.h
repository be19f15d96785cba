// The shorter path that some projects use.
#pragma once

#include "ascendc/host_api/tiling/template_argument.h"
