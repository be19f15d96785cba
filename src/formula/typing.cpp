#include "formula/typing.h"

#include "core/float_mode.h"
#include "formula/primitive_table.h"
#include "formula/program_builder.h"
#include "formula/scalar.h"
#include "formula/type_rules.h"

namespace tilecast::formula {
namespace {

/// Turns each node into steps, with its conversions written out.
class Translation {
 public:
  Translation(const Graph& graph, std::span<const InputType> inputs)
      : graph_(graph), inputs_(inputs), types_(node_types(graph, inputs)) {}

  Typed run() {
    for (int i = 0; i < std::ssize(graph_.nodes); ++i) steps_.push_back(translate(i));
    std::vector<int> outputs;
    for (const int node : graph_.outputs) {
      outputs.push_back(builder_.converted(steps_[node], output_type(types_[node])));
    }
    return builder_.finish(inputs_, outputs);
  }

 private:
  int translate(int index) {
    const Node& node = graph_.nodes[index];
    const NodeType& type = types_[index];
    const int first = node.operands[0];
    switch (info_of(node.primitive).rule) {
      case TypeRule::leaf:
        if (node.primitive == Primitive::input) {
          return builder_.input(node.input, inputs_[node.input]);
        }
        return builder_.constant(to_element(node.number, type.result), type.result);
      case TypeRule::cast:
        return builder_.converted(steps_[first], node.target);
      case TypeRule::choice:
        return choice(node, type.result);
      case TypeRule::comparison:
        return comparison(node, type);
      case TypeRule::magnitude:
        return type.result == DType::boolean ? steps_[first] : operation(node, type);
      case TypeRule::rounding:
        return kind_of(type.result) != Kind::floating ? steps_[first] : operation(node, type);
      case TypeRule::test:
        if (kind_of(type.operands) == Kind::floating) return operation(node, type);
        // All integers get the same answer.
        return builder_.operation(node.primitive, type.result, {zero(), kNoStep, kNoStep});
      default:
        return operation(node, type);
    }
  }

  int operation(const Node& node, const NodeType& type) {
    std::array operands = node.operands;
    for (int& operand : operands) {
      if (operand != kNoStep) operand = operand_as(operand, computing_type(type.operands));
    }
    return builder_.operation(node.primitive, computing_type(type.result), operands);
  }

  int operand_as(int node, DType dtype) {
    if (may_not_fit(node, dtype)) builder_.require({steps_[node], dtype, excerpt(graph_, node)});
    return builder_.converted(steps_[node], dtype);
  }

  bool may_not_fit(int node, DType dtype) const {
    return types_[node].is_number && types_[node].result == DType::i64 &&
           kind_of(dtype) == Kind::integer && dtype != DType::i64;
  }

  /// A number outside the tensor's range compares with each element as it does with 0. Using that,
  /// rather than i64, keeps the elements narrow.
  int comparison(const Node& node, const NodeType& type) {
    const int side = may_not_fit(node.operands[0], type.operands) ? 0 : 1;
    if (!may_not_fit(node.operands[side], type.operands)) return operation(node, type);
    const int number = steps_[node.operands[side]];
    const int wrapped = builder_.converted(number, type.operands);
    const auto compare = [&](Primitive primitive, int mine, int other) {
      if (side == 1) std::swap(mine, other);
      return builder_.operation(primitive, DType::boolean, {mine, other, kNoStep});
    };
    return builder_.operation(
        Primitive::where, DType::boolean,
        {compare(Primitive::equal, number, builder_.converted(wrapped, DType::i64)),
         compare(node.primitive, wrapped, steps_[node.operands[1 - side]]),
         compare(node.primitive, number, zero())});
  }

  /// 16-bit floats stay narrow where that loses nothing, which also keeps their bits.
  int choice(const Node& node, DType result) {
    const auto [condition, yes, no] = node.operands;
    const DType dtype =
        is_exactly(yes, result) && is_exactly(no, result) ? result : computing_type(result);
    return builder_.operation(Primitive::where, dtype,
                              {builder_.converted(steps_[condition], DType::boolean),
                               operand_as(yes, dtype), operand_as(no, dtype)});
  }

  bool is_exactly(int node, DType dtype) const {
    const Step& step = builder_[steps_[node]];
    if (step.primitive != Primitive::constant) return step.type == dtype;
    const double value = real_in(step.value, step.type);
    return real_in(from_real(value, dtype), dtype) == value;
  }

  int zero() { return builder_.constant({}, DType::i64); }

  const Graph& graph_;
  std::span<const InputType> inputs_;
  std::vector<NodeType> types_;
  std::vector<int> steps_;  ///< Of each node.
  ProgramBuilder builder_;
};

}  // namespace

Typed assign_types(const Graph& graph, std::span<const InputType> inputs) {
  const IeeeMode mode;
  return Translation(graph, inputs).run();
}

}  // namespace tilecast::formula
