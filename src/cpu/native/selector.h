// Chooses the vector instructions of each pass.
#pragma once

#include <vector>

#include "cpu/loop/code.h"
#include "cpu/native/graph.h"
#include "cpu/native/passes.h"

namespace tilecast::cpu::native {

/// The nodes from `begin` to `end` were added for one pass. They end with its stores.
struct NodeRange {
  NodeId begin;
  NodeId end;
};

/// Gives a range for each pass of the plan.
std::vector<NodeRange> select_instructions(Graph& graph, const Code& code, const RowPlan& plan);

}  // namespace tilecast::cpu::native
