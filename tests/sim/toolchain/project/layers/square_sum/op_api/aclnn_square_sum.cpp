#include "aclnn_square_sum.h"

#include "../../add_sample/op_api/add_sample.h"
#include "aclnn_kernels/common/op_error_check.h"
#include "aclnn_kernels/contiguous.h"
#include "opdev/op_dfx.h"

aclnnStatus aclnnSquareSumGetWorkspaceSize(const aclTensor* x, const aclTensor* y, aclTensor* out,
                                           uint64_t* workspaceSize, aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnSquareSum, DFX_IN(x, y), DFX_OUT(out));
  OP_CHECK_DTYPE_NOT_SAME(x, y, return ACLNN_ERR_PARAM_INVALID);
  auto owner = CREATE_EXECUTOR();
  const auto square = [x](aclOpExecutor* executor) {
    const aclTensor* result = executor->AllocTensor(x->GetViewShape(), x->GetDataType());
    ADD_TO_LAUNCHER_LIST_AICORE(Mul, OP_INPUT(x, x), OP_OUTPUT(result));
    return result;
  };
  const aclTensor* sum =
      l0op::AddSample(square(owner.get()), l0op::Contiguous(y, owner.get()), owner.get());
  CHECK_RET(sum != nullptr, ACLNN_ERR_INNER_NULLPTR);
  CHECK_RET(l0op::ViewCopy(sum, out, owner.get()) != nullptr, ACLNN_ERR_INNER_NULLPTR);
  *workspaceSize = owner->GetWorkspaceSize();
  owner.ReleaseTo(executor);
  return ACLNN_SUCCESS;
}

aclnnStatus aclnnSquareSum(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                           aclrtStream stream) {
  L2_DFX_PHASE_2(aclnnSquareSum);
  return CommonOpExecutorRun(workspace, workspaceSize, executor, stream);
}
