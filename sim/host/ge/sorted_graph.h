// A ge::Graph as a list, for whoever runs it.
#pragma once

#include <string>
#include <vector>

#include "graph/graph.h"
#include "sim/host/ge/node.h"

namespace tilecast_sim {

/// It points into the graph's operators. Numbers are places in `nodes`.
struct SortedGraph {
  struct Entry {
    const GraphNode* node;
    std::vector<int> sources;  ///< One for each input, and -1 where nothing is connected.
  };

  std::vector<Entry> nodes;  ///< Each after its sources.
  std::vector<int> inputs;
  std::vector<int> outputs;
};

/// Throws std::invalid_argument for a cycle, or for a mistake made in connecting operators.
SortedGraph sort_graph(const ge::Graph& graph);

}  // namespace tilecast_sim
