#include "atvoss/elewise/elewise_tiling.h"
#include "op_host/tiling_base_util.h"

static ge::graphStatus Tile(gert::TilingContext* context) {
  return Ops::Base::IsRegbaseSocVersion(context) ? TileWalk(context) : ge::GRAPH_FAILED;
}

IMPL_OP_OPTILING(Plus).Tiling(Tile);
