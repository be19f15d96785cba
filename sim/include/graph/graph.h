#pragma once

#include <memory>
#include <string>
#include <vector>

#include "graph/operator.h"

namespace ge {

/// Names the ends of a graph; the operators hold the edges. Copies are handles to the same graph.
class Graph {
 public:
  Graph() = default;
  Graph(const Graph&) = default;  // No moves, which would leave an empty handle behind.
  Graph& operator=(const Graph&) = default;
  explicit Graph(const char* name) { state_->name = name; }
  explicit Graph(const std::string& name) : Graph(name.c_str()) {}

  graphStatus GetName(AscendString& name) const {
    name = state_->name;
    return GRAPH_SUCCESS;
  }

  graphStatus AddOp(const Operator& op) {
    state_->added.push_back(op);
    return GRAPH_SUCCESS;
  }

  Graph& SetInputs(const std::vector<Operator>& inputs) {
    state_->inputs = inputs;
    return *this;
  }

  Graph& SetOutputs(const std::vector<Operator>& outputs) {
    state_->outputs = outputs;
    return *this;
  }

 private:
  friend class tilecast_sim::GraphSorter;

  struct State {
    AscendString name;
    std::vector<Operator> inputs;
    std::vector<Operator> outputs;
    std::vector<Operator> added;
  };

  std::shared_ptr<State> state_ = std::make_shared<State>();
};

}  // namespace ge
