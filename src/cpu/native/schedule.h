// Puts the nodes that are needed in the order in which they run.
#pragma once

#include <vector>

#include "cpu/native/graph.h"
#include "cpu/native/selector.h"

namespace tilecast::cpu::native {

using Order = std::vector<NodeId>;

struct Schedule {
  Order entry;  ///< Once for each call.
  Order row;
  std::vector<Order> passes;
  int demand;  ///< How many of its own values the first pass has in registers at once.
};

constexpr int register_count(int vector_bytes) { return vector_bytes / 2; }

Schedule schedule(const Graph& graph, const RowPlan& plan, const std::vector<NodeRange>& passes);

}  // namespace tilecast::cpu::native
