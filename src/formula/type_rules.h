// The type of each node of a formula.
#pragma once

#include <span>
#include <vector>

#include "formula/graph.h"
#include "formula/typing.h"

namespace tilecast::formula {

struct NodeType {
  /// As the user sees it: a 16-bit float is held in f32 once it has been computed with.
  DType result;
  /// Made of plain numbers alone. It has 64 bits, and takes the type of what it meets.
  bool is_number;
  /// What its operands are promoted to, a condition aside.
  DType operands;
};

/// Throws TypeError for a node that does not take its operands' types.
std::vector<NodeType> node_types(const Graph& graph, std::span<const InputType> inputs);

/// The type that a node has as an output.
constexpr DType output_type(const NodeType& type) {
  return type.is_number ? default_type(kind_of(type.result)) : type.result;
}

}  // namespace tilecast::formula
