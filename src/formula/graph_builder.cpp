#include "formula/graph_builder.h"

#include <bit>
#include <limits>
#include <utility>

#include "formula/reachable.h"

namespace tilecast::formula {
namespace {

/// Unlike the values, these tell 0.0 from -0.0, and find NaN equal to itself.
std::uint64_t bits_of(const Number& number) {
  const DType dtype = kind_of(number) == Kind::floating ? DType::f64 : DType::i64;
  return std::bit_cast<std::uint64_t>(to_element(number, dtype));
}

}  // namespace

int GraphBuilder::constant(const Number& number) {
  return add({.primitive = Primitive::constant, .number = number});
}

int GraphBuilder::cast(int operand, DType target) {
  return add(
      {.primitive = Primitive::cast, .operands = {operand, kNoStep, kNoStep}, .target = target});
}

int GraphBuilder::operation(Primitive primitive, int a, int b, int c) {
  if (primitive == Primitive::negate && nodes_[a].primitive == Primitive::constant) {
    const Number::Value value = nodes_[a].number.value();
    if (const auto* real = std::get_if<double>(&value)) return constant(-*real);
    const auto* integer = std::get_if<std::int64_t>(&value);
    if (integer != nullptr && *integer != std::numeric_limits<std::int64_t>::min()) {
      return constant(-*integer);
    }
  }
  return add({.primitive = primitive, .operands = {a, b, c}});
}

int GraphBuilder::add(const Node& node) {
  const Key key = {node.primitive, node.operands,        node.input,
                   node.target,    kind_of(node.number), bits_of(node.number)};
  const auto [place, is_new] = known_.try_emplace(key, static_cast<int>(nodes_.size()));
  if (is_new) {
    nodes_.push_back(node);
    if (node.operands[0] != kNoStep) ++step_count_;
  }
  return place->second;
}

Graph GraphBuilder::finish(std::vector<std::string> inputs, std::vector<int> outputs) const {
  std::vector<int> places;
  std::vector<Node> nodes = keep_reachable(nodes_, outputs, places);
  for (int& output : outputs) output = places[output];
  return {std::move(inputs), std::move(nodes), std::move(outputs)};
}

}  // namespace tilecast::formula
