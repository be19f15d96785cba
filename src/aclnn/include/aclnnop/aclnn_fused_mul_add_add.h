#pragma once

#include "aclnn/aclnn_base.h"

extern "C" {

/// out = x1 * x2 + x3 + x4. CANN has no such function.
aclnnStatus aclnnFusedMulAddAddGetWorkspaceSize(const aclTensor* x1, const aclTensor* x2,
                                                const aclTensor* x3, const aclTensor* x4,
                                                aclTensor* out, uint64_t* workspaceSize,
                                                aclOpExecutor** executor);
aclnnStatus aclnnFusedMulAddAdd(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                aclrtStream stream);
}
