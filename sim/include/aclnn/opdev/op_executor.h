// The two phases of a hand-written aclnn function.
#pragma once

#include "acl/acl.h"
#include "aclnn/opdev/op_log.h"
#include "aclnn/opdev/platform.h"
#include "aclnn/opdev/shape_utils.h"
#include "tilecast_sim/host/aclnn_executor.h"

/// Destroys its executor, unless that has been given to the caller.
class UniqueExecutor {
 public:
  explicit UniqueExecutor(const char* function);
  UniqueExecutor(const UniqueExecutor&) = delete;
  UniqueExecutor& operator=(const UniqueExecutor&) = delete;
  ~UniqueExecutor();

  aclOpExecutor* get() const { return executor_; }
  aclOpExecutor* operator->() const { return executor_; }
  void ReleaseTo(aclOpExecutor** place) {
    if (place != nullptr) *place = std::exchange(executor_, nullptr);
  }

 private:
  aclOpExecutor* executor_ = nullptr;
};

aclnnStatus CommonOpExecutorRun(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                aclrtStream stream);

// On the card these feed the profiler and the cache of executors. A launch here goes by its name.
// Layers use them with or without a semicolon.
#define OP_TYPE_REGISTER(type)
#define L0_DFX(...)
#define L2_DFX_PHASE_2(function)
#define L2_DFX_PHASE_1(function, ...)                                                  \
  CHECK_COND(workspaceSize != nullptr && executor != nullptr, ACLNN_ERR_PARAM_NULLPTR, \
             "workspaceSize or executor is null");
#define L2_DFX_PHASE_1_WITHOUT_CACHE L2_DFX_PHASE_1
