// Runs a project's inference and tiling functions.
#include "sim/arch/chip.h"
#include "sim/host/opdef/guard.h"
#include "sim/host/opdef/node.h"
#include "sim/host/opdef/records.h"

namespace tilecast_sim::opdef {
namespace {

using host::mistake;

constexpr size_t kMarginBytes = 64 << 10;
constexpr uint8_t kMarginByte = 0xA5;

bool fits(const std::vector<Parameter>& parameters, const std::vector<std::vector<Tensor>>& given,
          size_t column) {
  for (size_t i = 0; i < std::min(parameters.size(), given.size()); ++i) {
    for (const Tensor& tensor : given[i]) {
      if (tensor.dtype != kNoDtype && tensor.dtype != parameters[i].dtypes[column]) return false;
    }
  }
  return true;
}

/// Calls `visit` with the index of the parameter, the tensor's place in it, and the tensor.
template <typename Visit>
void each_output(host::Node& node, Visit visit) {
  for (size_t i = 0; i < node.outputs.parameters.size(); ++i) {
    const gert::AnchorInstanceInfo& place = node.outputs.parameters[i];
    for (size_t k = 0; k < place.GetInstanceNum(); ++k) {
      visit(i, k, node.outputs.tensors[place.GetInstanceStart() + k]);
    }
  }
}

void follow_shapes(const Operator& op, gert::InferShapeContext& context, host::Node& node) {
  const auto& followed = host::Registry::get().followed_shapes[op.type];
  each_output(node, [&](size_t parameter, size_t instance, gert::Tensor& tensor) {
    const gert::Shape* shape = context.GetDynamicInputShape(followed.at(parameter), instance);
    if (shape == nullptr) mistake("%s follows an absent input", op.outputs[parameter].name.c_str());
    tensor.MutableOriginShape() = *shape;
  });
}

Tiling collect(gert::TilingContext& context, const std::vector<uint8_t>& buffer) {
  const gert::TilingData& data = *context.GetRawTilingData();
  const auto margin = buffer.end() - kMarginBytes;
  if (std::count(margin, buffer.end(), kMarginByte) != kMarginBytes) {
    mistake("it wrote past the %zu bytes of the tiling data", data.GetCapacity());
  }
  if (context.GetBlockDim() == 0) mistake("it set no blocks: call SetBlockDim with 1 or more");
  if (context.GetBlockDim() > kMostBlocks) {
    mistake("it set %u blocks, but a launch has at most %" PRId64, context.GetBlockDim(),
            kMostBlocks);
  }
  if (context.GetTilingKey() == INVALID_TILING_KEY) mistake("it set an invalid tiling key");
  if (data.GetDataSize() == 0 && std::any_of(buffer.begin(), margin, std::identity())) {
    mistake("it wrote tiling data, but did not call SetDataSize");
  }
  const size_t count = context.GetWorkspaceNum();
  const size_t* workspaces = context.GetWorkspaceSizes(count);
  return {.blocks = context.GetBlockDim(),
          .key = context.GetTilingKey(),
          .data = {buffer.data(), buffer.data() + data.GetDataSize()},
          .workspaces = {workspaces, workspaces + count},
          .schedule_mode = context.GetScheduleMode(),
          .atomic = context.NeedAtomic()};
}

}  // namespace

std::optional<size_t> find_column(const Operator& op, const Call& call) {
  for (size_t column = 0; column < op.columns; ++column) {
    if (fits(op.inputs, call.inputs, column) && fits(op.outputs, call.outputs, column))
      return column;
  }
  return std::nullopt;
}

std::vector<std::vector<int64_t>> infer_shapes(const Operator& op, const Call& call) {
  if (!op.has_shape_inference) throw Error(op.type + " has no shape inference");
  host::Node node(op, call);
  for (gert::Tensor& tensor : node.outputs.tensors) tensor.GetShape() = {};
  host::guard("the shape inference of " + op.type, [&] {
    gert::InferShapeContext context(node);
    if (const auto infer = host::functions_of(op.type.c_str()).infer_shape) return infer(&context);
    follow_shapes(op, context, node);
    return ge::GRAPH_SUCCESS;
  });
  std::vector<std::vector<int64_t>> shapes;
  for (const gert::Tensor& tensor : node.outputs.tensors) {
    const gert::Shape& shape = tensor.GetOriginShape();
    shapes.emplace_back(&shape[0], &shape[0] + shape.GetDimNum());
  }
  return shapes;
}

std::vector<Dtype> infer_dtypes(const Operator& op, const Call& call) {
  host::Node node(op, call);
  if (const auto infer = host::functions_of(op.type.c_str()).infer_dtype) {
    gert::InferDataTypeContext context(node);
    host::guard("the dtype inference of " + op.type, [&] { return infer(&context); });
  } else {
    const std::optional<size_t> column = find_column(op, call);
    if (!column) throw Error("the definition of " + op.type + " does not list these dtypes");
    each_output(node, [&](size_t parameter, size_t, gert::Tensor& tensor) {
      tensor.SetDataType(static_cast<ge::DataType>(op.outputs[parameter].dtypes[*column]));
    });
  }
  std::vector<Dtype> dtypes;
  for (const gert::Tensor& tensor : node.outputs.tensors) dtypes.push_back(tensor.GetDataType());
  return dtypes;
}

Tiling tile(const Operator& op, const Call& call) {
  const host::Functions& functions = host::functions_of(op.type.c_str());
  if (functions.tiling == nullptr) throw Error(op.type + " has no tiling function");
  host::Node node(op, call);

  std::unique_ptr<void, void (*)(void*)> compile_info(nullptr, functions.delete_compile_info);
  if (functions.parse != nullptr) {
    host::guard("the TilingParse function of " + op.type, [&] {
      compile_info.reset(functions.new_compile_info());
      gert::TilingParseContext context(node, compile_info.get());
      return functions.parse(&context);
    });
  }

  const size_t capacity =
      functions.tiling_capacity != 0 ? functions.tiling_capacity : call.tiling_capacity;
  std::vector<uint8_t> buffer(capacity);
  buffer.resize(capacity + kMarginBytes, kMarginByte);
  gert::TilingContext context(node, compile_info.get(), {buffer.data(), capacity});
  Tiling tiling;
  host::guard("the tiling function of " + op.type, [&] {
    const ge::graphStatus status = functions.tiling(&context);
    if (status == ge::GRAPH_SUCCESS) tiling = collect(context, buffer);
    return status;
  });
  tiling.strides_read = node.strides_read;
  return tiling;
}

}  // namespace tilecast_sim::opdef
