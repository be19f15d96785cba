// Instructions for the operations that keep the width of their lanes, on one register.
#pragma once

#include "cpu/loop/code.h"
#include "cpu/native/graph.h"

namespace tilecast::cpu::native {

struct Operation {
  Op op;
  Lane lane;  ///< Of a.
  std::array<NodeId, 4> operands = {};
  int immediate = 0;
  /// Whether the floats a and b may change places. If both can be NaN, the order picks the result.
  bool floats_commute = false;
};

/// On integers, the only comparisons are `equal` and `less`.
NodeId compute(Graph& graph, const Operation& operation);

NodeId invert(Graph& graph, NodeId a);

}  // namespace tilecast::cpu::native
