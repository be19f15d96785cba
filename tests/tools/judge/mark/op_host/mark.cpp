// Changes x where it lies: each of `places` is set to its amount, or has that added.
#include <cstring>

#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(MarkTiling)
TILING_DATA_FIELD_DEF(int32_t, kept);
TILING_DATA_FIELD_DEF_ARR(int32_t, 2, amounts);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Mark_1, MarkTiling)

BEGIN_TILING_DATA_DEF(DefaultTiling)
TILING_DATA_FIELD_DEF(int32_t, first);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Mark, DefaultTiling)

static UINT32 Tile(gert::TilingContext* context) {
  const int64_t* given = context->GetAttrs()->GetListInt(1)->GetData();
  int32_t amounts[] = {static_cast<int32_t>(given[0]), static_cast<int32_t>(given[1])};
  MarkTiling tiling;
  tiling.set_kept(std::strcmp(context->GetAttrs()->GetStr(0), "add") == 0);
  tiling.set_amounts(amounts);
  gert::TilingData* raw = context->GetRawTilingData();
  tiling.SaveToBuffer(raw->GetData(), raw->GetCapacity());
  raw->SetDataSize(tiling.GetDataSize());
  context->SetTilingKey(1);
  context->SetBlockDim(1);
  return ge::GRAPH_SUCCESS;
}

}  // namespace optiling

namespace ops {

class Mark : public OpDef {
 public:
  explicit Mark(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
    Input("places").DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
#ifdef NAMED_OUTPUT
    Output("x").DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
#endif
    Attr("mode").String();
    Attr("amounts").ListInt();
    AICore().SetTiling(optiling::Tile).AddConfig("ascend910b");
  }
};

OP_ADD(Mark);

}  // namespace ops
