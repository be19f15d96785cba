// y = factor * sum(xs) + shift + bias, with tiling data by macros and plain keys.
#include "../op_kernel/arch35/scale_key.h"
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"
#include "runtime/storage_shape.h"
#include "shared_sizes.h"
#include "tiling/math/log_tiling.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(ScaleTiling)
TILING_DATA_FIELD_DEF(uint8_t, length);
TILING_DATA_FIELD_DEF(float, factor);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Scale, ScaleTiling)

static ge::graphStatus Tile(gert::TilingContext* context) {
  const float factor = *context->GetAttrs()->GetFloat(0);
  if (factor == 0) return ge::GRAPH_FAILED;
  ScaleTiling tiling;
  tiling.set_length(context->GetOutputShape(0)->GetStorageShape().GetShapeSize());
  tiling.set_factor(factor);
  gert::TilingData* raw = context->GetRawTilingData();
  tiling.SaveToBuffer(raw->GetData(), raw->GetCapacity());
  raw->SetDataSize(tiling.GetDataSize());
  context->SetTilingKey(factor < 0 ? 9 : FIRST_KEY);
  context->SetBlockDim(1);
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize() + kUserWorkspace;
  return ge::GRAPH_SUCCESS;
}

}  // namespace optiling

namespace ops {

class Scale : public OpDef {
 public:
  explicit Scale(const char* name) : OpDef(name) {
    Input("xs").ParamType(DYNAMIC).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Input("shift").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND}).Scalar().To("xs");
    Input("bias")
        .ParamType(OPTIONAL)
        .DataType({ge::DT_FLOAT})
        .Format({ge::FORMAT_ND})
        .AutoContiguous();
    Output("y").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Attr("factor").Float();
    AICore().SetTiling(optiling::Tile).AddConfig("ascend910b");
  }
};

OP_ADD(Scale);

}  // namespace ops
