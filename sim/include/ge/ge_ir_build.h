#pragma once

#include <cstddef>

#include "graph/graph.h"

#pragma GCC visibility push(default)

namespace ge {

/// Lists the operators, one to a line, in the file of that name with ".txt" added.
graphStatus aclgrphDumpGraph(const Graph& graph, const char* file, size_t length);

}  // namespace ge

#pragma GCC visibility pop
