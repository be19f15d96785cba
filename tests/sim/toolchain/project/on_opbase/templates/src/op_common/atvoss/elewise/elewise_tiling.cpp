#include "op_common/atvoss/elewise/elewise_tiling.h"

ge::graphStatus TileWalk(gert::TilingContext* context) {
  const gert::Shape& shape = context->GetInputShape(0)->GetShape();
  if (shape.GetDimNum() > kMostAxes) return ge::GRAPH_FAILED;
  const gert::Stride* strides = context->GetInputStride(0);
  *context->GetTilingData<Walk>() = {shape.GetShapeSize(), strides ? strides->GetStride(0) : 1};
  return context->SetBlockDim(1);
}
