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

struct aclOpExecutor {
  static constexpr const char* kName = "aclOpExecutor";

  std::vector<aclTensor> inputs = {};
  std::vector<aclTensor> outputs = {};
  std::uint64_t workspace_bytes = 0;
  /// Puts the work on the stream, or throws a Failure. Empty if there is nothing to do.
  std::function<void(const tilecast_sim::nnopbase::Run&)> run = {};
  /// Whether aclSetTensorAddr and its kin go by their index, as for a generated operator. For a
  /// built-in one they go by the tensor.
  bool rebinds_by_index = false;
  bool is_repeatable = false;
};
