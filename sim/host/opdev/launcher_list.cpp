#include "sim/host/opdev/launcher_list.h"

#include <cstdio>

#include "aclnn/opdev/op_executor.h"
#include "sim/host/nnopbase/staging.h"

namespace tilecast_sim::opdev {
namespace {

std::uint64_t storage_bytes(const aclTensor& tensor) {
  if (tensor.is_empty()) return 0;
  std::uint64_t elements = static_cast<std::uint64_t>(tensor.offset) + 1;
  for (std::size_t axis = 0; axis < tensor.shape.size(); ++axis) {
    const std::uint64_t stride = std::max<std::int64_t>(tensor.strides.at(axis), 0);
    elements += (tensor.shape[axis] - 1) * stride;
  }
  return elements * aclDataTypeSize(tensor.dtype);
}

/// CANN puts these tensors in the workspace. An allocation for each lets the checks see its bounds.
void place_temporaries(const std::vector<aclOpExecutor>& steps, nnopbase::Staging& staging) {
  std::map<void**, std::uint64_t> sizes;
  std::vector<const aclTensor*> firsts;
  for (const aclOpExecutor& step : steps) {
    for (const auto* tensors : {&step.inputs, &step.outputs}) {
      for (const aclTensor& tensor : *tensors) {
        if (!tensor.is_temporary) continue;
        const auto [size, is_new] = sizes.try_emplace(tensor.storage.get());
        size->second = std::max(size->second, storage_bytes(tensor));
        if (is_new) firsts.push_back(&tensor);
      }
    }
  }
  for (const aclTensor* tensor : firsts) {
    *tensor->storage = tensor->host_values ? staging.add(*tensor->host_values)
                                           : staging.allocate(sizes[tensor->storage.get()]);
  }
}

}  // namespace

LauncherList::~LauncherList() {
  for (const void* handle : objects_) nnopbase::Handles::get().destroy(handle);
}

void LauncherList::run(const nnopbase::Run& run) const {
  if (failure_) throw acl::Failure(*failure_);
  nnopbase::Staging staging(run.site);
  place_temporaries(steps_, staging);
  for (const aclOpExecutor& step : steps_)
    step.run({function_.c_str(), run.site, step, run.workspace, run.stream});
}

aclnnStatus request(const char* name, aclOpExecutor* executor, const std::function<void()>& body) {
  return nnopbase::call(name, [&] {
    try {
      body();
    } catch (const std::runtime_error& error) {
      std::fprintf(stderr, "tilecast: %s: %s\n", name, error.what());
      const auto* known = dynamic_cast<const acl::Failure*>(&error);
      const acl::Failure failure(
          known != nullptr ? known->code() : ACLNN_ERR_INNER_FIND_KERNEL_ERROR, "{}", error.what());
      if (executor != nullptr) nnopbase::object(executor, "executor").launchers->spoil(failure);
      throw acl::Failure(failure);
    }
  });
}

void add_step(aclOpExecutor& executor, aclOpExecutor step) {
  if (!step.run) return;
  // The steps run one after another, so they share the workspace.
  executor.workspace_bytes = std::max(executor.workspace_bytes, step.workspace_bytes);
  executor.launchers->add(std::move(step));
}

}  // namespace tilecast_sim::opdev

UniqueExecutor::UniqueExecutor(const char* function) {
  using namespace tilecast_sim;
  nnopbase::call(function, [&] {
    const std::string name = function;
    executor_ = nnopbase::Handles::get().add(aclOpExecutor{
        .run = [](const nnopbase::Run& run) { run.executor.launchers->run(run); },
        .launchers =
            std::make_shared<opdev::LauncherList>(name.substr(0, name.find("GetWorkspaceSize")))});
  });
}

UniqueExecutor::~UniqueExecutor() {
  if (executor_ != nullptr) aclDestroyAclOpExecutor(executor_);
}

aclnnStatus CommonOpExecutorRun(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                aclrtStream stream) {
  return tilecast_sim::nnopbase::phase_two(__func__, TILECAST_CALLER, workspace, workspaceSize,
                                           executor, stream);
}
