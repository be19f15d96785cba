#include "cpu/native/schedule.h"

#include <algorithm>
#include <cstdlib>

namespace tilecast::cpu::native {
namespace {

/// How many registers of each value go through the formula side by side.
constexpr int kMostInterleaved = 4;

std::vector<bool> find_needed(const Graph& graph) {
  std::vector<bool> needed(graph.size());
  for (NodeId id = graph.size(); id-- > 0;) {
    if (graph[id].form == Form::store) needed[id] = true;
    if (!needed[id]) continue;
    for (const NodeId operand : graph[id].operands) {
      if (operand != kNoNode) needed[operand] = true;
    }
  }
  return needed;
}

Order collect(const Graph& graph, const std::vector<bool>& needed, NodeRange range, Rate rate) {
  Order order;
  for (NodeId id = range.begin; id < range.end; ++id) {
    if (needed[id] && graph[id].rate == rate) order.push_back(id);
  }
  return order;
}

/// Finishes one group of elements before it starts on the next. A group's stores come last.
Order in_groups(const Graph& graph, const Order& order, int group_elements) {
  std::vector<Order> groups;
  for (const NodeId id : order) {
    const auto group = static_cast<std::size_t>(graph[id].element / group_elements);
    if (group >= groups.size()) groups.resize(group + 1);
    groups[group].push_back(id);
  }
  Order result;
  for (Order& group : groups) {
    std::ranges::stable_partition(group, [&](NodeId id) { return graph[id].form != Form::store; });
    result.insert(result.end(), group.begin(), group.end());
  }
  return result;
}

/// A load takes a register only from its first use on.
int demand_of(const Graph& graph, const Order& order) {
  std::vector<int> uses_left(graph.size());
  for (const NodeId id : order) {
    for (const NodeId operand : graph[id].operands) {
      if (operand != kNoNode && graph[operand].rate == Rate::pass) ++uses_left[operand];
    }
  }
  std::vector<bool> is_live(graph.size());
  int live = 0;
  int most = 0;
  for (const NodeId id : order) {
    for (const NodeId operand : graph[id].operands) {
      if (operand == kNoNode || graph[operand].rate != Rate::pass) continue;
      live -= is_live[operand];
      is_live[operand] = --uses_left[operand] > 0;
      live += is_live[operand];
    }
    is_live[id] = graph[id].form != Form::load && graph[id].form != Form::store;
    live += is_live[id];
    most = std::max(most, live);
  }
  return most;
}

}  // namespace

Schedule schedule(const Graph& graph, const std::vector<NodeRange>& passes, int vector_elements) {
  const std::vector<bool> needed = find_needed(graph);
  Schedule result = {.entry = collect(graph, needed, {0, graph.size()}, Rate::call),
                     .row = collect(graph, needed, {0, graph.size()}, Rate::row),
                     .passes = {},
                     .demand = 0};

  const Order main = collect(graph, needed, passes[0], Rate::pass);
  const int registers = register_count(graph.vector_bytes());
  int interleaved = kMostInterleaved;
  for (;; interleaved /= 2) {
    result.demand = demand_of(graph, in_groups(graph, main, interleaved * vector_elements));
    if (interleaved == 2 || result.demand <= 2 * registers) break;
  }
  for (const NodeRange& pass : passes) {
    result.passes.push_back(
        in_groups(graph, collect(graph, needed, pass, Rate::pass), interleaved * vector_elements));
  }
  return result;
}

}  // namespace tilecast::cpu::native
