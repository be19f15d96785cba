// The helper functions that CANN installs for host code.
#include <bit>

#include "op_common/op_host/infershape_broadcast_util.h"
#include "op_common/op_host/infershape_elewise_util.h"
#include "op_common/op_host/infershape_reduce_util.h"
#include "op_common/op_host/util/const_util.h"
#include "sim/arch/chip.h"
#include "sim/host/opdef/operator.h"
#include "tilecast_sim/half.h"
#include "tilecast_sim/host/narrow_float.h"

namespace tilecast_sim::opdef {
namespace {

using Named = std::pair<int, const char*>;

// clang-format off
#define NAMED(name) {ge::name, #name}
constexpr Named kDtypeNames[] = {
    NAMED(DT_FLOAT), NAMED(DT_FLOAT16), NAMED(DT_INT8), NAMED(DT_INT32), NAMED(DT_UINT8),
    NAMED(DT_INT16), NAMED(DT_UINT16), NAMED(DT_UINT32), NAMED(DT_INT64), NAMED(DT_UINT64),
    NAMED(DT_DOUBLE), NAMED(DT_BOOL), NAMED(DT_STRING), NAMED(DT_DUAL_SUB_INT8),
    NAMED(DT_DUAL_SUB_UINT8), NAMED(DT_COMPLEX64), NAMED(DT_COMPLEX128), NAMED(DT_QINT8),
    NAMED(DT_QINT16), NAMED(DT_QINT32), NAMED(DT_QUINT8), NAMED(DT_QUINT16), NAMED(DT_RESOURCE),
    NAMED(DT_STRING_REF), NAMED(DT_DUAL), NAMED(DT_VARIANT), NAMED(DT_BF16), NAMED(DT_UNDEFINED),
    NAMED(DT_INT4), NAMED(DT_UINT1), NAMED(DT_INT2), NAMED(DT_UINT2), NAMED(DT_COMPLEX32),
    NAMED(DT_HIFLOAT8), NAMED(DT_FLOAT8_E5M2), NAMED(DT_FLOAT8_E4M3FN), NAMED(DT_FLOAT8_E8M0),
    NAMED(DT_FLOAT6_E3M2), NAMED(DT_FLOAT6_E2M3), NAMED(DT_FLOAT4_E2M1), NAMED(DT_FLOAT4_E1M2),};
#undef NAMED
#define NAMED(name) {ge::name, #name},
constexpr Named kFormatNames[] = {TILECAST_FORMATS(NAMED)};
#undef NAMED
// clang-format on

}  // namespace

std::string dtype_name(Dtype dtype) {
  const auto* found = std::ranges::find(kDtypeNames, dtype, &Named::first);
  return found != std::end(kDtypeNames) ? found->second : "DT_UNDEFINED";
}

std::string format_name(Format format) {
  return std::string("FORMAT_") + ge::GetFormatName(static_cast<ge::Format>(format));
}

}  // namespace tilecast_sim::opdef

std::string ge::TypeUtils::DataTypeToSerialString(DataType type) {
  return tilecast_sim::opdef::dtype_name(type);
}

const char* ge::GetFormatName(Format format) {
  using tilecast_sim::opdef::kFormatNames;
  const auto* found = std::ranges::find(kFormatNames, format, &tilecast_sim::opdef::Named::first);
  return found != std::end(kFormatNames) ? found->second + std::strlen("FORMAT_") : "RESERVED";
}

std::string ge::TypeUtils::FormatToSerialString(Format format) { return GetFormatName(format); }

bool fe::PlatFormInfos::GetPlatformRes(const std::string& section, const std::string& key,
                                       std::string& value) const {
  uint64_t ub_bytes = 0;
  GetLocalMemSize(LocalMemType::UB, ub_bytes);
  const tilecast_sim::Architecture& architecture =
      *tilecast_sim::find_architecture(static_cast<uint32_t>(chip().GetCurNpuArch()));
  const std::pair<const char*, std::string> known[] = {
      {"version.Short_SoC_version", architecture.short_soc_version},
      {"version.NpuArch", std::to_string(architecture.number)},
      {"SoCInfo.ai_core_cnt", std::to_string(chip().GetCoreNumAic())},
      {"SoCInfo.cube_core_cnt", std::to_string(chip().GetCoreNumAic())},
      {"SoCInfo.vector_core_cnt", std::to_string(chip().GetCoreNumAiv())},
      {"AICoreSpec.ub_size", std::to_string(ub_bytes)},
      {"AICoreSpec.ubblock_size", "32"}};
  for (const auto& [name, answer] : known) {
    if (section + '.' + key != name) continue;
    value = answer;
    return true;
  }
  tilecast_sim::host::absent("GetPlatformRes does not know %s.%s", section.c_str(), key.c_str());
  return false;
}

namespace tilecast_sim::host {

uint16_t half_bits(float value) { return std::bit_cast<uint16_t>(half(value)); }
float half_value(uint16_t bits) { return std::bit_cast<half>(bits); }
uint16_t bfloat_bits(float value) { return std::bit_cast<uint16_t>(bfloat16_t(value)); }
float bfloat_value(uint16_t bits) { return std::bit_cast<bfloat16_t>(bits); }

ge::graphStatus reduce_shape(gert::Shape shape, const std::vector<int64_t>& axes, bool keep,
                             gert::Shape& result) {
  result = shape;
  if (Ops::Base::IsUnknownRank(shape)) return ge::GRAPH_SUCCESS;
  const auto rank = static_cast<int64_t>(shape.GetDimNum());
  for (const int64_t axis : axes) {
    OP_CHECK_IF(!Ops::Base::CheckAxisBounds(rank, axis),
                OP_LOGE("", "rank %" PRId64 " has no axis %" PRId64, rank, axis),
                return ge::GRAPH_FAILED);
  }
  result.SetScalar();
  for (int64_t i = 0; i < rank; ++i) {
    const bool reduced = std::ranges::count(axes, i) + std::ranges::count(axes, i - rank) != 0;
    if (!reduced || keep) result.AppendDim(reduced ? 1 : shape[static_cast<size_t>(i)]);
  }
  return ge::GRAPH_SUCCESS;
}

}  // namespace tilecast_sim::host

namespace Ops::Base {
namespace {

/// -1 is an unknown size, which takes the other one unless that is 1.
std::optional<int64_t> broadcast_size(int64_t a, int64_t b) {
  if (a == b || b == 1) return a;
  if (a == 1 || a == ge::UNKNOWN_DIM) return b;
  return b == ge::UNKNOWN_DIM ? std::optional(a) : std::nullopt;
}

}  // namespace

std::string ToString(ge::DataType type) { return ge::TypeUtils::DataTypeToSerialString(type); }
std::string ToString(ge::Format format) { return ge::TypeUtils::FormatToSerialString(format); }

std::string ToString(const gert::Shape& shape) {
  std::string text = "[";
  for (size_t i = 0; i < shape.GetDimNum(); ++i)
    text.append(i == 0 ? "" : ", ") += std::to_string(shape[i]);
  return text + ']';
}

std::string ToString(const std::vector<const gert::Shape*>& shapes) {
  std::string text = "[";
  for (const gert::Shape* shape : shapes)
    text.append(text.size() == 1 ? "" : ", ") += ToString(*shape);
  return text + ']';
}

bool GetConstIntToShape(const gert::ExtendedKernelContext* context, int64_t input,
                        gert::Shape& values) {
  const gert::Tensor* tensor = context->GetInputTensor(static_cast<size_t>(input));
  switch (tensor != nullptr ? tensor->GetDataType() : ge::DT_UNDEFINED) {
    case ge::DT_INT32:
      return GetValueToShape<int32_t>(tensor, values);
    case ge::DT_UINT32:
      return GetValueToShape<uint32_t>(tensor, values);
    case ge::DT_INT64:
    case ge::DT_UINT64:
      return GetValueToShape<int64_t>(tensor, values);
    default:
      return false;
  }
}

bool BroadcastShape(const gert::Shape* a, const gert::Shape* b, gert::Shape* result) {
  if (IsUnknownRank(*a) || IsUnknownRank(*b)) {
    SetUnknownRank(*result);
    return true;
  }
  if (a->GetDimNum() < b->GetDimNum()) std::swap(a, b);
  gert::Shape joined = *a;
  const size_t extra = a->GetDimNum() - b->GetDimNum();
  for (size_t i = 0; i < b->GetDimNum(); ++i) {
    const std::optional<int64_t> size = broadcast_size((*a)[extra + i], (*b)[i]);
    OP_CHECK_IF(!size,
                OP_LOGE("", "shapes %s do not broadcast", ToString(std::vector{a, b}).c_str()),
                return false);
    joined[extra + i] = *size;
  }
  *result = joined;
  return true;
}

bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result) {
  gert::Shape joined;
  for (const gert::Shape* shape : shapes) {
    if (!BroadcastShape(&joined, shape, &joined)) return false;
  }
  *result = joined;
  return !shapes.empty();
}

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputs) {
  std::vector<const gert::Shape*> shapes;
  for (size_t i = 0; i < inputs; ++i) {
    OP_CHECK_NULL_WITH_CONTEXT(context, context->GetInputShape(i));
    shapes.push_back(context->GetInputShape(i));
  }
  OP_CHECK_NULL_WITH_CONTEXT(context, context->GetOutputShape(0));
  return BroadcastShape(shapes, context->GetOutputShape(0)) ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context) {
  return InferShape4Broadcast(context, 2);
}

ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) {
  return InferShape4Broadcast(context, 1);
}

ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context) {
  const bool* keep = context->GetAttrs()->GetBool(0);
  gert::Shape* result = context->GetOutputShape(0);
  gert::Shape axes;
  if (keep == nullptr || result == nullptr || !GetConstIntToShape(context, 1, axes))
    return ge::GRAPH_FAILED;
  return tilecast_sim::host::reduce_shape(*context->GetInputShape(0),
                                          {&axes[0], &axes[0] + axes.GetDimNum()}, *keep, *result);
}

}  // namespace Ops::Base
