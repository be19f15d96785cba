#include "graph/inference.h"

#include <algorithm>
#include <array>

#include "core/dtype.h"
#include "core/partial_shape.h"
#include "core/shape.h"

namespace tilecast::graph {
namespace {

const Sizes& source_shape(const Program& program, const Node& node, int i) {
  return program.nodes[node.sources[i]].shape;
}

[[noreturn]] void refuse_shapes(const Program& program, const Node& node, std::string reason) {
  for (int i = 0; i < node.op->signature.input_count(); ++i) {
    reason += (i == 0 ? ": " : ", ") + text_of(source_shape(program, node, i));
  }
  refuse_node(node, reason);
}

/// Checks the node's rule, and returns the signature that does the rest.
Signature apply_rule(const Program& program, const Node& node) {
  Signature signature = node.op->signature;
  if (node.rule == Rule::addr && source_shape(program, node, 0).empty()) {
    refuse_shapes(program, node, "x1 must have rank 1 or 2");
  }
  if (node.rule == Rule::select) {
    if (!may_be_equal(source_shape(program, node, 1), source_shape(program, node, 2))) {
      refuse_shapes(program, node, "x1 and x2 must have the same shape (SelectV2 broadcasts)");
    }
    signature.inputs[0].role = Role::expanded;
  }
  return signature;
}

Sizes infer_node_shape(const Program& program, const Node& node) {
  const Signature signature = apply_rule(program, node);
  std::array<PartialShape, kMaxInputs> inputs;
  for (int i = 0; i < signature.input_count(); ++i) {
    const Sizes shape = shape_as_read(program, node, i);
    if (std::ssize(shape) > PartialShape::kCapacity)
      refuse_node(node, "an input has too many axes");
    inputs[i].rank = static_cast<int>(shape.size());
    std::ranges::copy(shape, inputs[i].sizes);
  }
  PartialShape result;
  if (const char* problem = infer_partial_shape(signature, inputs.data(), result)) {
    refuse_shapes(program, node, problem);
  }
  return {result.sizes, result.sizes + result.rank};
}

std::optional<DType> infer_node_type(const Program& program, const Node& node) {
  const Signature& signature = node.op->signature;
  DType result = DType::boolean;  // It loses to every other type.
  for (int i = 0; i < signature.input_count(); ++i) {
    if (signature.inputs[i].role == Role::condition) continue;
    const std::optional<DType> dtype = program.nodes[node.sources[i]].dtype;
    if (!dtype) return std::nullopt;
    result = promote(result, *dtype);
  }
  return result;
}

}  // namespace

void infer_nodes(Program& program) {
  for (Node& node : program.nodes) {
    if (node.op == nullptr) continue;
    node.shape = infer_node_shape(program, node);
    node.dtype = infer_node_type(program, node);
  }
}

Sizes shape_as_read(const Program& program, const Node& node, int i) {
  Sizes shape = source_shape(program, node, i);
  if (node.rule == Rule::select && i == 0 && shape != ge::UNKNOWN_RANK) {
    shape.resize(std::max(shape.size(), source_shape(program, node, 1).size()), 1);
  }
  return shape;
}

bool may_be_equal(const Sizes& a, const Sizes& b) {
  if (a == ge::UNKNOWN_RANK || b == ge::UNKNOWN_RANK) return true;
  return std::ranges::equal(a, b, [](std::int64_t x, std::int64_t y) {
    return x == y || x == kUnknownSize || y == kUnknownSize;
  });
}

std::string text_of(const Sizes& shape) {
  return std::ssize(shape) <= kMaxRank ? to_string(Dims(shape))
                                       : "of rank " + std::to_string(shape.size());
}

void refuse_node(const Node& node, const std::string& reason) {
  throw ValueError(node.label + ": " + reason);
}

}  // namespace tilecast::graph
