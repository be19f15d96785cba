#include "sim/host/ge/sorted_graph.h"

#include <algorithm>
#include <cstdio>
#include <map>
#include <stdexcept>
#include <utility>

#include "ge/ge_ir_build.h"

namespace tilecast_sim {

class GraphSorter {
 public:
  SortedGraph sort(const ge::Graph& graph) && {
    for (const ge::Operator& op : graph.state_->inputs) sorted_.inputs.push_back(place(op.node_));
    for (const ge::Operator& op : graph.state_->outputs) sorted_.outputs.push_back(place(op.node_));
    for (const ge::Operator& op : graph.state_->added) place(op.node_);
    return std::move(sorted_);
  }

 private:
  static constexpr int kOnPath = -1;

  /// Depth first, with a stack of its own since a chain may be long.
  int place(const GraphNode* root) {
    if (!places_.contains(root)) enter(root);
    while (!path_.empty()) {
      SortedGraph::Entry& entry = path_.back();
      if (entry.sources.size() == entry.node->inputs.size()) {
        places_[entry.node] = static_cast<int>(sorted_.nodes.size());
        sorted_.nodes.push_back(std::move(entry));
        path_.pop_back();
        continue;
      }
      const GraphNode* source = entry.node->inputs[entry.sources.size()].source;
      if (source == nullptr) {
        entry.sources.push_back(-1);
      } else if (!places_.contains(source)) {
        enter(source);
      } else if (places_[source] == kOnPath) {
        refuse_cycle(source);
      } else {
        entry.sources.push_back(places_[source]);
      }
    }
    return places_[root];
  }

  void enter(const GraphNode* node) {
    if (!node->mistake.empty()) throw std::invalid_argument(node->label() + ": " + node->mistake);
    places_[node] = kOnPath;
    path_.push_back({node, {}});
  }

  [[noreturn]] void refuse_cycle(const GraphNode* start) const {
    std::string cycle = start->label();
    for (auto entry = path_.rbegin(); entry->node != start; ++entry) {
      cycle += " -> " + entry->node->label();
    }
    throw std::invalid_argument("there is a cycle: " + cycle + " -> " + start->label());
  }

  SortedGraph sorted_;
  std::map<const GraphNode*, int> places_;
  std::vector<SortedGraph::Entry> path_;
};

SortedGraph sort_graph(const ge::Graph& graph) { return GraphSorter().sort(graph); }

namespace {

std::string listing_of(const SortedGraph& graph) {
  std::string text;
  for (const SortedGraph::Entry& entry : graph.nodes) {
    text += entry.node->label();
    for (const GraphPort& input : entry.node->inputs) {
      if (input.source != nullptr) text += " " + input.name + "='" + input.source->name + "'";
    }
    text += "\n";
  }
  return text;
}

}  // namespace
}  // namespace tilecast_sim

ge::graphStatus ge::aclgrphDumpGraph(const Graph& graph, const char* file, size_t length) try {
  if (file == nullptr || length == 0) return GRAPH_PARAM_INVALID;
  const std::string text = tilecast_sim::listing_of(tilecast_sim::sort_graph(graph));
  const std::string path = std::string(file, std::find(file, file + length, '\0')) + ".txt";
  std::FILE* stream = std::fopen(path.c_str(), "w");
  if (stream == nullptr) return GRAPH_FAILED;
  const bool written = std::fputs(text.c_str(), stream) >= 0;
  return std::fclose(stream) == 0 && written ? GRAPH_SUCCESS : GRAPH_FAILED;
} catch (const std::exception&) {
  return GRAPH_FAILED;
}
