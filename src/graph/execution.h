#pragma once

#include <vector>

#include "graph/program.h"
#include "tilecast/tilecast.h"

namespace tilecast::graph {

struct Launch {
  int node;
  double seconds;
};

struct Outcome {
  std::vector<ge::Tensor> outputs;
  std::vector<Launch> launches;
};

/// Runs a program whose inputs are bound and whose nodes are inferred. It uses up their values.
Outcome execute(Program& program, Backend backend);

}  // namespace tilecast::graph
