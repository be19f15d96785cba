#include "graph/program.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "api/operators.h"
#include "core/dtype.h"
#include "core/shape.h"
#include "graph/inference.h"
#include "sim/host/ge/sorted_graph.h"

namespace tilecast::graph {
namespace {

using tilecast_sim::GraphNode;
using tilecast_sim::SortedGraph;

struct Translation {
  std::string_view type;
  std::string_view op;
  Rule rule = Rule::none;
};

constexpr std::array<Translation, 6> kTranslations = {{
    {"Add", "add"},
    {"Mul", "mul"},
    {"Select", "where", Rule::select},
    {"SelectV2", "where"},
    {"FusedMulAddAdd", "fused_mul_add_add"},
    {"Addr", "addr", Rule::addr},
}};

/// The formats whose shape is the layout itself.
constexpr std::array kPlainFormats = {ge::FORMAT_ND,   ge::FORMAT_NCHW,  ge::FORMAT_NHWC,
                                      ge::FORMAT_HWCN, ge::FORMAT_NCDHW, ge::FORMAT_NDHWC,
                                      ge::FORMAT_NC,   ge::FORMAT_NCL};

void check_format(const ge::TensorDesc& desc, const Node& node) {
  if (std::ranges::count(kPlainFormats, desc.GetFormat()) == 0) {
    refuse_node(node, fmt::format("format {} is not supported; use FORMAT_ND",
                                  static_cast<int>(desc.GetFormat())));
  }
}

DType dtype_in(const ge::TensorDesc& desc, const Node& node) {
  for (const DTypeInfo& info : kDTypes) {
    if (ge_type_of(info.dtype) == desc.GetDataType()) return info.dtype;
  }
  refuse_node(node, fmt::format("data type {} is not supported; the types are f32, f16, bf16, f64, "
                                "i8, u8, i16, i32, i64 and bool",
                                static_cast<int>(desc.GetDataType())));
}

void give_value(Node& node, const ge::Tensor& tensor) {
  const ge::TensorDesc desc = tensor.GetTensorDesc();
  check_format(desc, node);
  if (desc.GetPlacement() != ge::kPlacementHost) refuse_node(node, "its tensor is not on the host");
  const DType dtype = dtype_in(desc, node);
  const Sizes shape = desc.GetShape().GetDims();
  const auto count = std::ssize(shape) <= kMaxRank ? element_count(shape) : std::nullopt;
  if (!count) refuse_node(node, "its tensor has the impossible shape " + text_of(shape));
  if (!may_be_equal(node.shape, shape) || dtype != node.dtype.value_or(dtype)) {
    refuse_node(node, fmt::format("it is declared as {} {}, but its tensor is {} {}",
                                  name_of(node.dtype.value_or(dtype)), text_of(node.shape),
                                  name_of(dtype), text_of(shape)));
  }
  const auto bytes = static_cast<std::size_t>(*count * size_of(dtype));
  if (tensor.GetSize() < bytes) {
    refuse_node(node, fmt::format("its tensor holds {} bytes, but {} {} takes {}", tensor.GetSize(),
                                  name_of(dtype), text_of(shape), bytes));
  }
  node.shape = shape;
  node.dtype = dtype;
  node.value = tensor;
}

void translate_data(const GraphNode& from, Node& node) {
  std::optional<ge::TensorDesc> desc = node.declared;
  if (!from.inputs.empty() && from.inputs[0].desc) desc = from.inputs[0].desc;
  if (!desc) return;
  check_format(*desc, node);
  node.shape = desc->GetShape().GetDims();
  if (desc->GetDataType() != ge::DT_UNDEFINED) node.dtype = dtype_in(*desc, node);
}

void translate_constant(const GraphNode& from, Node& node) {
  const auto* value = from.attribute<ge::Tensor>("value");
  if (value == nullptr) refuse_node(node, "it has no value");
  give_value(node, value->Clone());
}

void translate_operator(const SortedGraph::Entry& entry, Node& node) {
  const auto* found = std::ranges::find(kTranslations, entry.node->type, &Translation::type);
  if (found == kTranslations.end()) {
    std::string types = "Data, Const";
    for (const Translation& each : kTranslations) types += fmt::format(", {}", each.type);
    refuse_node(node, "this operator is not supported; there are " + types);
  }
  node.op = find_operator(found->op);
  node.rule = found->rule;
  node.sources = entry.sources;
  const Signature& signature = node.op->signature;
  const int count =
      signature.input_count() + (node.rule == Rule::addr ? signature.factor_count() : 0);
  if (std::ssize(node.sources) != count) {
    refuse_node(node, fmt::format("its REG_OP has {} inputs, not {}", node.sources.size(), count));
  }
  for (const tilecast_sim::GraphPort& input : entry.node->inputs) {
    if (input.source == nullptr) refuse_node(node, "input " + input.name + " is not connected");
  }
}

/// Many programs give every Data the index 0, so the indices count only if they number the inputs.
std::vector<int> inputs_in_order(const SortedGraph& graph) {
  std::vector<int> ordered(graph.inputs.size(), -1);
  for (const int input : graph.inputs) {
    const auto* index = graph.nodes[input].node->attribute<std::int64_t>("index");
    if (index == nullptr || *index < 0 || *index >= std::ssize(ordered) || ordered[*index] >= 0) {
      return graph.inputs;
    }
    ordered[*index] = input;
  }
  return ordered;
}

}  // namespace

Program translate(const ge::Graph& graph) {
  const SortedGraph sorted = tilecast_sim::sort_graph(graph);
  if (sorted.outputs.empty()) throw ValueError("the graph has no outputs; call SetOutputs");
  Program program{{}, inputs_in_order(sorted), sorted.outputs};
  std::vector<int> mentions(sorted.nodes.size());
  for (const int input : sorted.inputs) ++mentions[input];

  for (std::size_t i = 0; i < sorted.nodes.size(); ++i) {
    const GraphNode& from = *sorted.nodes[i].node;
    Node& node = program.nodes.emplace_back();
    node.label = from.label();
    node.shape = ge::UNKNOWN_RANK;
    if (!from.outputs.empty()) node.declared = from.outputs[0].desc;
    if (from.type == "Data") {
      if (mentions[i] != 1) refuse_node(node, "it must be given to SetInputs, once");
      translate_data(from, node);
    } else if (from.type == "Const" || from.type == "Constant") {
      translate_constant(from, node);  // It may be among the inputs, but takes no tensor.
    } else {
      translate_operator(sorted.nodes[i], node);
      if (mentions[i] != 0) refuse_node(node, "only Data may be given to SetInputs");
    }
  }
  std::erase_if(program.inputs, [&](int input) { return program.nodes[input].value.has_value(); });
  return program;
}

void bind_inputs(Program& program, const std::vector<ge::Tensor>& inputs) {
  if (inputs.size() != program.inputs.size()) {
    throw ValueError(
        fmt::format("the graph takes {} inputs, but got {}", program.inputs.size(), inputs.size()));
  }
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    give_value(program.nodes[program.inputs[i]], inputs[i]);
  }
}

std::vector<int> count_readers(const Program& program) {
  std::vector<int> readers(program.nodes.size());
  for (const int output : program.outputs) ++readers[output];
  for (std::size_t i = readers.size(); i-- > 0;) {
    if (readers[i] == 0) continue;
    for (const int source : program.nodes[i].sources) ++readers[source];
  }
  return readers;
}

ge::DataType ge_type_of(DType dtype) {
  constexpr ge::DataType kTypes[] = {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16,  ge::DT_DOUBLE,
                                     ge::DT_INT8,  ge::DT_UINT8,   ge::DT_INT16, ge::DT_INT32,
                                     ge::DT_INT64, ge::DT_BOOL};
  return kTypes[index_of(dtype)];
}

}  // namespace tilecast::graph
