// A formula as it was written, before its inputs have types.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "formula/program.h"
#include "tilecast/operand.h"

namespace tilecast::formula {

struct Node {
  Primitive primitive;
  std::array<int, 3> operands = {kNoStep, kNoStep, kNoStep};  ///< Earlier nodes.
  int input = 0;                                              ///< Which one, for an input.
  Number number = false;                                      ///< Of a constant.
  DType target = DType::f32;                                  ///< Of a cast.
};

/// Every node leads to an output, and no two are equal. An input that is not read has no node.
struct Graph {
  std::vector<std::string> inputs;
  std::vector<Node> nodes;
  std::vector<int> outputs;
};

/// Throws ValueError, with the line and column, for a faulty text or one past a limit.
Graph parse(std::string_view text);

/// A text that `parse` reads back as the same formula. It starts with the list of inputs.
std::string to_text(const Graph& graph);

/// The last steps that lead to one node, for a message.
std::string excerpt(const Graph& graph, int node);

}  // namespace tilecast::formula
