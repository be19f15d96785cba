#include "sim/host/nnopbase/executor.h"

namespace tilecast_sim::nnopbase {
namespace {

enum class Among { inputs, outputs, both };

/// The calls on an executor have a code of their own for null.
template <class T>
T& managed(T* handle, const char* name) {
  if (handle == nullptr) throw Failure(ACLNN_ERR_INNER_NULLPTR, "{} is null", name);
  return object(handle, name);
}

aclTensor& tensor_at(aclOpExecutor& executor, Among among, std::size_t index) {
  const std::size_t inputs = among == Among::outputs ? 0 : executor.inputs.size();
  const std::size_t count = inputs + (among == Among::inputs ? 0 : executor.outputs.size());
  if (index >= count)
    throw Failure(ACLNN_ERR_PARAM_INVALID, "index is {}, but must be below {}", index, count);
  return index < inputs ? executor.inputs[index] : executor.outputs[index - inputs];
}

aclnnStatus rebind(const char* name, aclOpExecutor* executor, Among among, std::size_t index,
                   aclTensor* tensor, void* address) {
  return call(name, [&] {
    const aclTensor& given = managed(tensor, "tensor");
    if (managed(executor, "executor").rebinds_by_index)
      *tensor_at(*executor, among, index).storage = address;
    *given.storage = address;
  });
}

void stop_sharing_addresses(std::vector<aclTensor>& tensors) {
  for (aclTensor& tensor : tensors) tensor.storage = std::make_shared<void*>(*tensor.storage);
}

void start(const Run& run, std::uint64_t workspace_bytes) {
  if (run.workspace == nullptr && workspace_bytes > 0) {
    throw Failure(ACLNN_ERR_PARAM_NULLPTR, "workspace is null, but workspaceSize is {}",
                  workspace_bytes);
  }
  if (workspace_bytes < run.executor.workspace_bytes) {
    throw Failure(ACLNN_ERR_PARAM_INVALID, "workspaceSize is {}, but the call needs {}",
                  workspace_bytes, run.executor.workspace_bytes);
  }
  if (run.executor.run) run.executor.run(run);
}

}  // namespace

aclnnStatus phase_one(const char* name, std::uint64_t* workspace_bytes, aclOpExecutor** executor,
                      const std::function<aclOpExecutor()>& plan) noexcept {
  return call(name, [&] {
    std::uint64_t& bytes = required(workspace_bytes, "workspaceSize");
    aclOpExecutor*& result = required(executor, "executor");
    aclOpExecutor made = plan();
    if (made.rebinds_by_index) {
      stop_sharing_addresses(made.inputs);
      stop_sharing_addresses(made.outputs);
    }
    result = Handles::get().add(std::move(made));
    bytes = result->workspace_bytes;
  });
}

aclnnStatus phase_two(const char* name, Site site, void* workspace, std::uint64_t workspace_bytes,
                      aclOpExecutor* executor, aclrtStream stream) noexcept {
  return call(name, [&] {
    if (object(executor, "executor").is_repeatable) {
      start({name, site, *executor, workspace, stream}, workspace_bytes);
      return;
    }
    const aclOpExecutor spent = std::move(*executor);
    Handles::get().destroy(executor);
    start({name, site, spent, workspace, stream}, workspace_bytes);
  });
}

}  // namespace tilecast_sim::nnopbase

using namespace tilecast_sim::nnopbase;

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  return call(__func__, [&] { managed(executor, "executor").is_repeatable = true; });
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  return call(__func__, [&] { Handles::get().destroy(&managed(executor, "executor")); });
}

aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                                  void* addr) {
  return rebind(__func__, executor, Among::inputs, index, tensor, addr);
}

aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                                   void* addr) {
  return rebind(__func__, executor, Among::outputs, index, tensor, addr);
}

aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr) {
  return rebind(__func__, executor, Among::both, index, tensor, addr);
}

aclnnStatus AclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                                  void* addr) {
  return rebind(__func__, executor, Among::inputs, index, tensor, addr);
}

aclnnStatus AclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                                   void* addr) {
  return rebind(__func__, executor, Among::outputs, index, tensor, addr);
}

aclnnStatus AclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr) {
  return rebind(__func__, executor, Among::both, index, tensor, addr);
}
