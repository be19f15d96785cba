// out = x * x + y. The operator has no kernel of its own.
#pragma once

#include "aclnn/aclnn_base.h"

extern "C" {
aclnnStatus aclnnSquareSumGetWorkspaceSize(const aclTensor* x, const aclTensor* y, aclTensor* out,
                                           uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnSquareSum(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                           aclrtStream stream);
}
