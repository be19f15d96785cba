#include "register/op_impl_registry.h"
#include "tiling/tiling_api.h"

unsigned Blocks();

namespace optiling {

BEGIN_TILING_DATA_DEF(SumTiling)
TILING_DATA_FIELD_DEF(uint8_t, unused);
TILING_DATA_FIELD_DEF_STRUCT(SoftMaxTiling, rows);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Sum, SumTiling)

static ge::graphStatus Tile(gert::TilingContext* context) {
  SumTiling tiling;
  tiling.rows.set_srcSize(context->GetInputShape(0)->GetStorageShape().GetShapeSize());
  gert::TilingData* raw = context->GetRawTilingData();
  tiling.SaveToBuffer(raw->GetData(), raw->GetCapacity());
  raw->SetDataSize(tiling.GetDataSize());
  return context->SetBlockDim(Blocks());
}

IMPL_OP_OPTILING(Sum).Tiling(Tile);

}  // namespace optiling
