#include "formula/type_rules.h"

#include <fmt/core.h>

#include <algorithm>

#include "formula/primitive_table.h"

namespace tilecast::formula {
namespace {

DType widest_type(Kind kind) { return kind == Kind::floating ? DType::f64 : default_type(kind); }

NodeType promoted(const Node& node, const std::vector<NodeType>& types) {
  const PrimitiveInfo& info = info_of(node.primitive);
  DType tensors = DType::boolean;  // It loses to every other type, so it also stands for "none".
  Kind numbers = info.rule == TypeRule::floating ? Kind::floating : Kind::boolean;
  bool is_number = true;
  for (int i = 0; i < info.arity; ++i) {
    const NodeType& operand = types[node.operands[i]];
    is_number = is_number && operand.is_number;
    if (info.rule == TypeRule::choice && i == 0) continue;
    if (operand.is_number) {
      numbers = std::max(numbers, kind_of(operand.result));
    } else {
      tensors = promote(tensors, operand.result);
    }
  }
  DType common = numbers > kind_of(tensors) ? default_type(numbers) : tensors;
  if (is_number) common = widest_type(numbers);
  const bool gives_bool = info.rule == TypeRule::comparison || info.rule == TypeRule::test;
  return {gives_bool ? DType::boolean : common, is_number, common};
}

/// Null if the primitive takes that kind.
const char* advice_against(const PrimitiveInfo& info, Kind kind) {
  const bool needs_bits = info.rule == TypeRule::bitwise || info.rule == TypeRule::integer;
  const bool needs_number = info.rule == TypeRule::numeric || info.rule == TypeRule::integer;
  if (kind == Kind::floating && needs_bits) {
    if (info.primitive == Primitive::bit_xor) return "a power is written a ** b";
    if (info.arity == 2 && info.rule == TypeRule::bitwise) {
      return "comparisons need brackets, as in (a < b) & (c < d)";
    }
    return "cast to an integer first, as in i32(x)";
  }
  if (kind != Kind::boolean || !needs_number) return nullptr;
  if (info.primitive == Primitive::negate) return "write ~a for 'not', or cast first: -i32(a)";
  if (info.primitive == Primitive::subtract) return "write a ^ b, or cast first: i32(a) - b";
  return "cast to an integer first, as in i32(x)";
}

NodeType operation_type(const Graph& graph, int index, const std::vector<NodeType>& types) {
  const Node& node = graph.nodes[index];
  const PrimitiveInfo& info = info_of(node.primitive);
  const NodeType type = promoted(node, types);
  if (const char* advice = advice_against(info, kind_of(type.operands))) {
    throw TypeError(fmt::format("'{}' does not take {}, in {}; {}", info.spelling,
                                name_of(type.operands), excerpt(graph, index), advice));
  }
  const DType first = output_type(types[node.operands[0]]);
  if (info.rule == TypeRule::choice && first != DType::boolean && first != DType::u8) {
    throw TypeError(
        fmt::format("the condition must be bool or u8, but is {}, in {}; compare it, as in c != 0",
                    name_of(first), excerpt(graph, index)));
  }
  return type;
}

NodeType node_type(const Graph& graph, int index, std::span<const InputType> inputs,
                   const std::vector<NodeType>& types) {
  const Node& node = graph.nodes[index];
  switch (node.primitive) {
    case Primitive::input: {
      const auto [dtype, is_number] = inputs[node.input];
      return {dtype, is_number, dtype};
    }
    case Primitive::constant: {
      const DType dtype = widest_type(kind_of(node.number));
      return {dtype, true, dtype};
    }
    case Primitive::cast:
      return {node.target, false, types[node.operands[0]].result};
    default:
      return operation_type(graph, index, types);
  }
}

}  // namespace

InputType type_of(const Operand& input) {
  if (const ConstTensorView* tensor = input.tensor()) return {tensor->dtype(), false};
  return {widest_type(kind_of(input.number())), true};
}

std::vector<NodeType> node_types(const Graph& graph, std::span<const InputType> inputs) {
  if (inputs.size() != graph.inputs.size()) {
    throw TypeError(fmt::format("the formula takes {} input{}, but got {}", graph.inputs.size(),
                                graph.inputs.size() == 1 ? "" : "s", inputs.size()));
  }
  std::vector<NodeType> types;
  types.reserve(graph.nodes.size());
  for (int i = 0; i < std::ssize(graph.nodes); ++i) {
    types.push_back(node_type(graph, i, inputs, types));
  }
  return types;
}

}  // namespace tilecast::formula
