// Who runs an operator that a layer launches by name.
#pragma once

#include "sim/host/nnopbase/executor.h"
#include "tilecast_sim/host/launch_arguments.h"

namespace tilecast_sim::opdev {

using Shapes = std::vector<std::vector<std::int64_t>>;

/// Both may throw a std::runtime_error.
struct Service {
  /// Phase one of the launch. The tensors that it copies into the step get their addresses later.
  std::function<aclOpExecutor(const Arguments&)> plan;
  /// One for each output tensor. Empty if that is not simulated.
  std::function<Shapes(const Arguments&)> infer_shapes = {};
};

/// Offers a project's own tiling and kernel. The first offer for a type holds.
void offer_kernel(const std::string& type, Service service);
/// Offers what serves where no such kernel is at hand, and for launches on the AI CPU.
void offer_stand_in(const std::string& type, Service service);

/// The one tensor of a parameter. Throws acl::Failure if there is none.
const aclTensor& tensor_at(const std::vector<Tensors>& parameters, std::size_t index);

/// `infer_shapes` for an element-wise operator.
Shapes broadcast_of_inputs(const Arguments& arguments);

}  // namespace tilecast_sim::opdev
