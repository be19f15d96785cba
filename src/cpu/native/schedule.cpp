#include "cpu/native/schedule.h"

#include <algorithm>
#include <iterator>
#include <span>

namespace tilecast::cpu::native {
namespace {

// A CPU looks only a few dozen instructions ahead, so one long chain leaves it idle. Up to this
// many registers of elements go through the formula side by side.
constexpr int kMostSideBySide = 4;

// More than that would not fit the registers. They go through a short stage of the formula two at
// a time, so that what waits for the next stage can wait in memory.
constexpr int kSideBySideInStage = 2;
constexpr int kShortestStage = 3;
constexpr int kLongestStage = 6;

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

/// How many of a pass's own values need a register after each node. A load needs one only from its
/// first use on.
std::vector<int> count_live(const Graph& graph, const Order& order) {
  std::vector<int> uses_left(graph.size());
  for (const NodeId id : order) {
    for (const NodeId operand : graph[id].operands) {
      if (operand != kNoNode) ++uses_left[operand];
    }
  }
  std::vector<int> is_live(graph.size());
  std::vector<int> counts;
  int live = 0;
  for (const NodeId id : order) {
    for (const NodeId operand : graph[id].operands) {
      if (operand == kNoNode || graph[operand].rate != Rate::pass) continue;
      live -= is_live[operand];
      is_live[operand] = --uses_left[operand] > 0;
      live += is_live[operand];
    }
    is_live[id] = graph[id].form != Form::load && graph[id].form != Form::store;
    live += is_live[id];
    counts.push_back(live);
  }
  return counts;
}

/// Finishes one group of elements before it starts on the next. A group's stores come last.
Order in_groups(const Graph& graph, std::span<const NodeId> nodes, int group_elements) {
  Order order(nodes.begin(), nodes.end());
  std::ranges::stable_sort(order, {}, [&](NodeId id) {
    return 2 * (graph[id].element / group_elements) + (graph[id].form == Form::store);
  });
  return order;
}

/// Each stage ends where few values have to be kept.
Order in_stages(const Graph& graph, const Order& nodes, int vectors, int group_elements) {
  const std::vector<int> live = count_live(graph, nodes);
  const int shortest = kShortestStage * vectors;
  const int longest = kLongestStage * vectors;
  // The stores are the last nodes. They stay in one stage, so that no line is left half written.
  const auto is_store = [&](NodeId id) { return graph[id].form == Form::store; };
  const auto stores = live.end() - std::ranges::count_if(nodes, is_store);
  Order order;
  for (auto first = live.begin(); first != live.end();) {
    auto end = live.end();
    if (stores - first > longest) {
      const std::reverse_iterator latest(std::min(first + longest, stores - shortest / 2));
      end = std::min_element(latest, std::reverse_iterator(first + shortest)).base();
    }
    const auto stage = std::span(nodes).subspan(first - live.begin(), end - first);
    std::ranges::copy(in_groups(graph, stage, group_elements), std::back_inserter(order));
    first = end;
  }
  return order;
}

}  // namespace

Schedule schedule(const Graph& graph, const RowPlan& plan, const std::vector<NodeRange>& passes) {
  const std::vector<bool> needed = find_needed(graph);
  Schedule result = {.entry = collect(graph, needed, {0, graph.size()}, Rate::call),
                     .row = collect(graph, needed, {0, graph.size()}, Rate::row),
                     .passes = {},
                     .demand = 0};
  for (std::size_t i = 0; i < passes.size(); ++i) {
    const Order nodes = collect(graph, needed, passes[i], Rate::pass);
    const int elements = plan.passes[i].elements;
    const int vectors = elements / plan.vector_elements;
    result.passes.push_back(
        vectors <= kMostSideBySide
            ? in_groups(graph, nodes, elements)
            : in_stages(graph, nodes, vectors, kSideBySideInStage * plan.vector_elements));
  }
  result.demand = std::ranges::max(count_live(graph, result.passes[0]));
  return result;
}

}  // namespace tilecast::cpu::native
