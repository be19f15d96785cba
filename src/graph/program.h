// A graph in terms of our operators.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/operator.h"
#include "graph/graph.h"
#include "graph/tensor.h"
#include "tilecast/dtype.h"

namespace tilecast::graph {

/// In GE's notation: a size may be -1, and the whole may be [-2].
using Sizes = std::vector<std::int64_t>;

/// Where GE's operator asks more of its inputs than ours.
enum class Rule {
  none,
  select,  ///< The values have one shape, and the condition lines up with its leading axes.
  addr,    ///< The first input is not a scalar.
};

struct Node {
  std::string label;
  const Operator* op = nullptr;  ///< Null for an input or a constant.
  Rule rule = Rule::none;
  std::vector<int> sources;  ///< The operator's inputs, and then its factors.
  Sizes shape;
  std::optional<DType> dtype;
  std::optional<ge::Tensor> value;
  std::optional<ge::TensorDesc> declared;  ///< What the user expects an operator to give.
};

/// Numbers are places in `nodes`, where each comes after its sources.
struct Program {
  std::vector<Node> nodes;
  std::vector<int> inputs;
  std::vector<int> outputs;
};

/// Throws for a graph that cannot run.
Program translate(const ge::Graph& graph);

/// Gives the inputs their values. Throws for one that is not what the graph declared.
void bind_inputs(Program& program, const std::vector<ge::Tensor>& inputs);

/// How often each node is read on the way to the outputs. One that nobody reads need not run.
std::vector<int> count_readers(const Program& program);

ge::DataType ge_type_of(DType dtype);

}  // namespace tilecast::graph
