#pragma once

#include <list>

#include "exe_graph/runtime/extended_kernel_context.h"
#include "sim/host/opdef/operator.h"

namespace tilecast_sim::host {

/// One call of an operator, as the contexts show it to host code.
struct Node {
  struct Side {
    std::vector<gert::Tensor> tensors;
    std::vector<gert::Stride> strides;  ///< For each tensor. Empty unless it is a view.
    std::vector<gert::AnchorInstanceInfo> parameters;
  };

  /// Throws opdef::Error if the call does not fit the definition.
  Node(const opdef::Operator& described, const opdef::Call& call);
  Node(const Node&) = delete;

  const opdef::Operator& op;
  Side inputs;
  Side outputs;
  std::set<size_t> strides_read;
  /// Each points into `storage`.
  std::vector<const void*> attribute_values;
  std::list<std::vector<uint64_t>> storage;
  gert::RuntimeAttrs attributes{*this};
};

}  // namespace tilecast_sim::host
