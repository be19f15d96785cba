#pragma once

#include "aclnn/aclnn_base.h"

extern "C" {

/// out[i][j] = beta * self[i][j] + alpha * vec1[i] * vec2[j]. A null factor is 1.
aclnnStatus aclnnAddrGetWorkspaceSize(const aclTensor* self, const aclTensor* vec1,
                                      const aclTensor* vec2, const aclScalar* betaOptional,
                                      const aclScalar* alphaOptional, aclTensor* out,
                                      uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnAddr(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                      aclrtStream stream);

/// As aclnnAddr, with selfRef as out.
aclnnStatus aclnnInplaceAddrGetWorkspaceSize(aclTensor* selfRef, const aclTensor* vec1,
                                             const aclTensor* vec2, const aclScalar* betaOptional,
                                             const aclScalar* alphaOptional,
                                             uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnInplaceAddr(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                             aclrtStream stream);
}
