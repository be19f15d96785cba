// The two phases of an aclnn call, for any operator:
//
//     aclnnStatus aclnnFooGetWorkspaceSize(const aclTensor* x, ..., uint64_t* size,
//                                          aclOpExecutor** executor) {
//       return phase_one(__func__, size, executor, [&] {
//         return aclOpExecutor{.inputs = {object(x, "x")}, ..., .run = [](const Run& run) {...}};
//       });
//     }
//     aclnnStatus aclnnFoo(void* workspace, uint64_t size, aclOpExecutor* executor,
//                          aclrtStream stream) {
//       return phase_two(__func__, TILECAST_CALLER, workspace, size, executor, stream);
//     }
#pragma once

#include "sim/host/nnopbase/objects.h"
#include "tilecast_sim/host/aclnn_executor.h"

namespace tilecast_sim::nnopbase {

/// One phase-two call.
struct Run {
  const char* name;
  Site site;
  const aclOpExecutor& executor;  ///< Its tensors have their latest addresses.
  void* workspace;
  aclrtStream stream;
};

aclnnStatus phase_one(const char* name, std::uint64_t* workspace_bytes, aclOpExecutor** executor,
                      const std::function<aclOpExecutor()>& plan) noexcept;

/// Destroys the executor, whatever the outcome, unless it is repeatable.
aclnnStatus phase_two(const char* name, Site site, void* workspace, std::uint64_t workspace_bytes,
                      aclOpExecutor* executor, aclrtStream stream) noexcept;

}  // namespace tilecast_sim::nnopbase
