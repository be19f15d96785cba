// The shapes and types of a program's nodes.
#pragma once

#include <string>

#include "graph/program.h"

namespace tilecast::graph {

/// Works out all that the inputs allow so far. Throws if no values of them could fit.
void infer_nodes(Program& program);

/// The shape in which an operator reads its input `i`.
Sizes shape_as_read(const Program& program, const Node& node, int i);

bool may_be_equal(const Sizes& a, const Sizes& b);

std::string text_of(const Sizes& shape);

/// Throws ValueError with a message that starts with the node's label.
[[noreturn]] void refuse_node(const Node& node, const std::string& reason);

}  // namespace tilecast::graph
