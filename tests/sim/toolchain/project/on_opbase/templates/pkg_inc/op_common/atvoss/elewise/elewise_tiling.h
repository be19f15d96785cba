// Our own few lines, laid out like a checkout of opbase.
#pragma once

#include "atvoss/elewise/walk.h"
#include "exe_graph/runtime/tiling_context.h"

ge::graphStatus TileWalk(gert::TilingContext* context);
