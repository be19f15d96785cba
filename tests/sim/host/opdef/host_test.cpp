#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "ascendc/host_api/tiling/template_argument.h"
#include "base/alog_pub.h"
#include "log/log.h"
#include "op_host/infershape_broadcast_util.h"
#include "op_host/infershape_reduce_util.h"
#include "platform/platform_info.h"
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"
#include "sim/host/opdef/operator.h"
#include "tiling/platform/platform_ascendc.h"
#include "util/fp16.h"
#include "util/math_util.h"

namespace tilecast_sim::opdef {
namespace {

using gert::TilingContext;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Sizes = std::vector<int64_t>;

// NOLINTBEGIN(readability-identifier-naming)
// clang-format off
BEGIN_TILING_DATA_DEF(Edge)
TILING_DATA_FIELD_DEF(float, scale);
END_TILING_DATA_DEF;

BEGIN_TILING_DATA_DEF(BlendData)
TILING_DATA_FIELD_DEF(uint8_t, mode);
TILING_DATA_FIELD_DEF(int64_t, length);
TILING_DATA_FIELD_DEF_ARR(uint16_t, 3, steps);
TILING_DATA_FIELD_DEF_STRUCT(Edge, edge);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Blend2D, BlendData)
REGISTER_TILING_DATA_CLASS(Blend2D_7, Edge)

ASCENDC_TPL_ARGS_DECL(Blend2D,
    ASCENDC_TPL_DATATYPE_DECL(T, ASCENDC_TPL_INPUT(0)),
    ASCENDC_TPL_UINT_DECL(DEPTH, ASCENDC_TPL_4_BW, ASCENDC_TPL_UI_MIX, 1, 4, 6, 20, 10),
    ASCENDC_TPL_BOOL_DECL(TAIL, 0, 1),
);
ASCENDC_TPL_SEL(
    ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_AIV_ONLY),
        ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT16),
        ASCENDC_TPL_UINT_SEL(DEPTH, ASCENDC_TPL_UI_LIST, 10), ASCENDC_TPL_BOOL_SEL(TAIL, 0, 1),),
    ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT),
        ASCENDC_TPL_UINT_SEL(DEPTH, ASCENDC_TPL_UI_RANGE, 1, 4, 5), ASCENDC_TPL_BOOL_SEL(TAIL, 0),
        ASCENDC_TPL_TILING_STRUCT_SEL(Edge)),
);
// clang-format on

struct Blend2D : ops::OpDef {
  explicit Blend2D(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
    Input("bias").ParamType(ops::OPTIONAL).Follow("x");
    Input("steps").DataTypeList({ge::DT_INT32, ge::DT_INT64});
    Output("y").Follow("x");
    Attr("scale").AttrType(ops::OPTIONAL).Float(0.5F);
    Attr("axes").ListInt();
    AICore().AddConfig("ascend910b", ops::OpAICoreConfig().ExtendCfgInfo("opFile.value", "mix"));
  }
};
OP_ADD(Blend2D);

struct Ragged : ops::OpDef {
  explicit Ragged(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT16, ge::DT_FLOAT});
    Output("y").DataType({ge::DT_FLOAT});
  }
};
OP_ADD(Ragged);

ge::graphStatus count_cores(gert::TilingParseContext* context) {
  *context->GetCompiledInfo<uint32_t>() = context->GetPlatformInfo()->GetCoreNum();
  return ge::GRAPH_SUCCESS;
}

void (*tiling_body)(TilingContext*) = nullptr;

ge::graphStatus run_body(TilingContext* context) {
  OP_CHECK_IF(tiling_body == nullptr, OP_LOGE(context, "no body for %d", 3),
              return ge::GRAPH_FAILED);
  tiling_body(context);
  return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(Blend2D).Tiling(run_body).TilingParse<uint32_t>(count_cores);
IMPL_OP(Blend2D).InputsDataDependency({2});

struct PerChip : ops::OpDef {
  explicit PerChip(const char* name) : OpDef(name) {
    ops::OpAICoreConfig config;
    config.Input("x").DataType({ge::DT_FLOAT});
    config.Output("y").DataType({ge::DT_INT8});
    Attr("given").AttrType(ops::OPTIONAL).Int(3);
    AICore().AddConfig("ascend910b", config);
  }
};
OP_ADD(PerChip);
IMPL_OP(PerChip).Tiling(run_body).PrivateAttr("_kept", int64_t{5});
// NOLINTEND(readability-identifier-naming)

Call blend_call() {
  static const int64_t steps[] = {9, 8};
  Call call;
  call.inputs = {{{{3, 5}, ge::DT_FLOAT16}}, {}, {{{2}, ge::DT_INT64, kNd, steps}}};
  call.attributes = {2.5F, Sizes{7}};
  call.tiling_capacity = 32;
  return call;
}

Tiling tile_with(void (*body)(TilingContext*)) {
  tiling_body = body;
  return tile(describe("Blend2D"), blend_call());
}

TEST(Definition, ExpandsListsAndFollowedInputsIntoColumns) {
  const Operator op = describe("Blend2D");
  EXPECT_EQ(op.kernel_function, "blend2_d");
  EXPECT_EQ(op.kernel_file, "mix");
  EXPECT_THAT(op.outputs[0].dtypes, ElementsAre(1, 0, 1, 0));
  EXPECT_THAT(op.inputs[2].dtypes, ElementsAre(3, 3, 9, 9));
  EXPECT_TRUE(op.inputs[2].read_by_host);
  EXPECT_EQ(std::get<float>(op.attributes[0].value), 0.5F);
  EXPECT_EQ(find_column(op, blend_call()), 2U);
  EXPECT_THAT(infer_shapes(op, blend_call()), ElementsAre(Sizes{3, 5}));
  EXPECT_THAT(infer_dtypes(op, blend_call()), ElementsAre(ge::DT_FLOAT16));
  EXPECT_THAT([] { describe("Ragged"); }, ThrowsMessage<Error>(HasSubstr("y has 1 dtypes")));
}

TEST(Definition, MayHaveItsParametersInAConfigurationAndPrivateAttributes) {
  const Operator op = describe("PerChip");
  ASSERT_EQ(op.inputs.size(), 1U);
  EXPECT_THAT(op.outputs.at(0).dtypes, ElementsAre(ge::DT_INT8));
  tiling_body = [](TilingContext* context) {
    context->SetBlockDim(*context->GetAttrs()->GetInt(0) * *context->GetAttrs()->GetInt(1));
  };
  EXPECT_EQ(tile(op, {{{{{4}, ge::DT_FLOAT}}}, {}, {}}).blocks, 15U);
}

TEST(Names, HaveTheVendorsNumbers) {
  EXPECT_EQ(format_name(25), "FORMAT_C1HWNCoC0");
  EXPECT_EQ(ge::FORMAT_NCL, 47);
  EXPECT_EQ(C_FORMAT_FRACTAL_NZ, 29);
  EXPECT_EQ(static_cast<int>(platform_ascendc::SocVersion::ASCEND910_93), 11);
}

TEST(Platform, AnswersWithoutAContext) {
  fe::PlatformInfo info;
  fe::OptionalInfo options;
  ASSERT_EQ(fe::PlatformInfoManager::Instance().GetPlatformInfoWithOutSocVersion(info, options),
            0U);
  EXPECT_EQ(info.str_info.short_soc_version, "Ascend910B");
  EXPECT_EQ(info.soc_info.vector_core_cnt, 2 * info.soc_info.ai_core_cnt);
}

TEST(SecureC, AppendsOnlyWhatFits) {
  char text[5] = "ab";
  EXPECT_EQ(strcat_s(text, sizeof text, "cd"), EOK);
  EXPECT_STREQ(text, "abcd");
  EXPECT_NE(strcat_s(text, sizeof text, "e"), EOK);
}

TEST(TemplateKeys, HoldDtypesByValueAndNumbersByPosition) {
  const TemplateKeys keys = describe("Blend2D").template_keys;
  EXPECT_EQ(GET_TPL_TILING_KEY(ge::DT_FLOAT16, 10, true), 0x1401U);
  EXPECT_THAT(keys.keys(), ElementsAre(0, 0x100, 0x401, 0x1401));
  EXPECT_THAT(keys.arguments(0x1401), ElementsAre(1, 10, 1));
  EXPECT_EQ(keys.structs[keys.selection(0x100)], "Edge");
  EXPECT_THAT([&] { keys.arguments(0x300); }, ThrowsMessage<Error>(HasSubstr("DEPTH = 20")));
  EXPECT_THROW(keys.arguments(0x2000), Error);
}

TEST(Tiling, SeesTheCallAndLaysDataOutAsTheKernelsStruct) {
  const Tiling tiling = tile_with([](TilingContext* context) {
    EXPECT_EQ(context->GetOptionalInputShape(1), nullptr);
    EXPECT_EQ(context->GetInputTensor(1), context->GetRequiredInputTensor(2));
    BlendData data;
    data.set_mode(static_cast<uint8_t>(context->GetAttrs()->GetListInt(1)->GetData()[0]));
    data.set_length(context->GetInputShape(0)->GetStorageShape().GetShapeSize());
    data.get_steps()[2] = static_cast<uint16_t>(context->GetInputTensor(1)->GetData<int64_t>()[1]);
    data.edge.set_scale(*context->GetAttrs()->GetFloat(0));
    gert::TilingData* raw = context->GetRawTilingData();
    data.SaveToBuffer(raw->GetData(), raw->GetCapacity());
    raw->SetDataSize(data.GetDataSize());
    context->SetBlockDim(*context->GetCompileInfo<uint32_t>());
    context->GetWorkspaceSizes(1)[0] = 100;
  });
  std::array<uint32_t, 8> words = {};
  ASSERT_EQ(tiling.data.size(), sizeof words);
  std::memcpy(words.data(), tiling.data.data(), sizeof words);
  EXPECT_THAT(words, ElementsAre(7, 0, 15, 0, 0, 8, 0x40200000, 0));
  EXPECT_EQ(tiling.blocks, platform_ascendc::PlatformAscendC(nullptr).GetCoreNum());
  EXPECT_THAT(tiling.workspaces, ElementsAre(100));

  const TilingStructs structs = describe("Blend2D").tiling_structs;
  EXPECT_EQ(structs.name, "BlendData");
  EXPECT_THAT(structs.by_key, ElementsAre(testing::Pair(7, "Edge")));
  EXPECT_EQ(structs.source,
            "struct alignas(8) Edge {\n  float scale;\n};\nstruct alignas(8) BlendData {\n"
            "  uint8_t mode;\n  int64_t length;\n  uint16_t steps[3];\n  Edge edge;\n};\n");
}

__attribute__((no_sanitize("undefined"))) void read_absent_attribute(TilingContext* context) {
  context->SetTilingKey(static_cast<uint64_t>(*context->GetAttrs()->GetInt(2)));
}

TEST(Tiling, MistakesBecomeErrors) {
  const std::pair<const char*, void (*)(TilingContext*)> cases[] = {
      {"no body for 3", nullptr},
      {"set no blocks", [](TilingContext*) {}},
      {"null pointer\n  note: attribute 2 was asked for", read_absent_attribute},
      {"capacity is 32", [](TilingContext* c) { c->GetTilingData<std::array<char, 33>>(); }},
      {"wrote past", [](TilingContext* c) { c->GetTilingData<char>()[32] = 1; }},
      {"SaveToBuffer was given 8",
       [](TilingContext* c) { BlendData().SaveToBuffer(c->GetTilingData<char>(), 8); }},
      {"but -1 was used", [](TilingContext*) { gert::Shape().GetDim(SIZE_MAX); }},
      {"Float, but was read as an integer", [](TilingContext* c) { c->GetAttrs()->GetInt(0); }},
      {"it threw", [](TilingContext*) { static_cast<void>(Sizes().at(0)); }},
      {"7 is not declared for template parameter DEPTH", [](TilingContext* c) {
         c->SetBlockDim(1);
         ASCENDC_TPL_SEL_PARAM(c, 0, 7, 0);
       }}};
  for (const auto& each : cases) {
    EXPECT_THAT([&] { tile_with(each.second); }, ThrowsMessage<Error>(HasSubstr(each.first)));
  }
}

TEST(HostHelpers, InferShapesWithUnknownSizes) {
  const auto broadcast = [](const gert::Shape& a, const gert::Shape& b) {
    gert::Shape result;
    return Ops::Base::BroadcastShape(&a, &b, &result) ? Ops::Base::ToString(result) : "none";
  };
  EXPECT_EQ(broadcast({-1, 1, -1}, {2, 1, 0, 5}), "[2, -1, 0, 5]");
  EXPECT_EQ(broadcast({3}, {-2}), "[-2]");
  EXPECT_EQ(broadcast({3}, {0}), "none");

  gert::Shape shape = {2, 3, 4};
  const int32_t axes[] = {-1, 0};
  EXPECT_EQ(Ops::Base::ReduceDimsWithKeepDims(&shape, axes, 1, &shape), ge::GRAPH_SUCCESS);
  EXPECT_EQ(Ops::Base::ToString(shape), "[2, 3, 1]");
  EXPECT_EQ(Ops::Base::ReduceDimsWithoutKeepDims(&shape, axes, 2, &shape), ge::GRAPH_SUCCESS);
  EXPECT_EQ(Ops::Base::ToString(shape), "[3]");
}

TEST(HostHelpers, KeepCannsEdgeCases) {
  EXPECT_EQ(Ops::Base::CeilDiv(7, 2), 4);
  EXPECT_EQ(Ops::Base::CeilDiv(-7, 2), -3);
  EXPECT_EQ(Ops::Base::CeilDiv(7, 0), 7);
  EXPECT_EQ(Ops::Base::FloorAlign(7, 0), 0);
  EXPECT_EQ(Ops::Base::CeilAlign(INT_MAX - 1, 32), INT_MAX);
  EXPECT_EQ(Ops::Base::fp16_t(1.5F).val, 0x3E00);
  char text[4] = "abc";
  EXPECT_NE(memset_s(text, 2, 'x', 3), EOK);
  EXPECT_STREQ(text, "xxc");
}

TEST(Tiling, FailsWithWhatTheRepositorysOwnMacrosLogged) {
  const auto fail = [](TilingContext* context) {
    AlogRecord(OP, DLOG_TYPE_DEBUG, DLOG_INFO, "unasked");
    AlogRecord(OP, DLOG_TYPE_DEBUG, DLOG_ERROR, "rank %d", 9);
    REPORT_INNER_ERR_MSG("E1", "in %s", Ops::Base::GetOpInfo(context).c_str());
    throw std::runtime_error("no");
  };
  EXPECT_THAT([&] { tile_with(fail); },
              ThrowsMessage<Error>(testing::AllOf(HasSubstr("rank 9"), HasSubstr("in Blend2D:"),
                                                  testing::Not(HasSubstr("unasked")))));
}

}  // namespace
}  // namespace tilecast_sim::opdef
