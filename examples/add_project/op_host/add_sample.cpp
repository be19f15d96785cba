// z = x + y, for tensors of one shape.
#include "../op_kernel/add_sample_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace {

ge::graphStatus Tile(gert::TilingContext* context) {
  const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
  if (shape != context->GetInputShape(1)->GetStorageShape()) return ge::GRAPH_FAILED;
  const uint64_t length = shape.GetShapeSize();
  const uint64_t cores =
      platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
  const uint64_t tiles = (length + kTileLength - 1) / kTileLength;
  const uint64_t tilesPerBlock = (tiles + cores - 1) / cores;

  *context->GetTilingData<AddSampleTiling>() = {length, tilesPerBlock * kTileLength};
  context->SetBlockDim((tiles + tilesPerBlock - 1) / tilesPerBlock);
  context->SetTilingKey(GET_TPL_TILING_KEY(tilesPerBlock > 1 ? 2U : 1U));
  context->GetWorkspaceSizes(1)[0] = 0;
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

}  // namespace

namespace ops {

class AddSample : public OpDef {
 public:
  explicit AddSample(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT, ge::DT_FLOAT16}).FormatList({ge::FORMAT_ND});
    Input("y").DataType({ge::DT_FLOAT, ge::DT_FLOAT16}).FormatList({ge::FORMAT_ND});
    Output("z").DataType({ge::DT_FLOAT, ge::DT_FLOAT16}).FormatList({ge::FORMAT_ND});
    SetInferShape(InferShape);
    AICore().SetTiling(Tile).AddConfig("ascend910b");
  }
};

OP_ADD(AddSample);

}  // namespace ops
