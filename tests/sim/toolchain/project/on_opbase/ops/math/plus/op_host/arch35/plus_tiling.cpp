#include "atvoss/elewise/elewise_tiling.h"
#include "math/common/op_host/verdicts.h"
#include "op_host/infershape_reduce_util.h"
#include "op_host/tiling_base_util.h"

static ge::graphStatus Tile(gert::TilingContext* context) {
  return Ops::Base::IsRegbaseSocVersion(context) ? TileWalk(context) : Refusal();
}

IMPL_OP_OPTILING(Plus).Tiling(Tile);
