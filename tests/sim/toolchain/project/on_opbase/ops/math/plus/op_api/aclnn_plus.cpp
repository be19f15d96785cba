#include "opdev/make_op_executor.h"

extern "C" aclnnStatus aclnnPlusViewsGetWorkspaceSize(const aclTensor* x, const aclTensor* y,
                                                      aclTensor* z, uint64_t* size,
                                                      aclOpExecutor** made) {
  auto unique = CREATE_EXECUTOR();
  aclOpExecutor* executor = unique.get();
  const aclnnStatus status = ADD_TO_LAUNCHER_LIST_AICORE(Plus, OP_INPUT(x, y), OP_OUTPUT(z));
  *size = unique->GetWorkspaceSize();
  unique.ReleaseTo(made);
  return status;
}

extern "C" aclnnStatus aclnnPlusViews(void* space, uint64_t size, aclOpExecutor* executor,
                                      aclrtStream stream) {
  return CommonOpExecutorRun(space, size, executor, stream);
}
