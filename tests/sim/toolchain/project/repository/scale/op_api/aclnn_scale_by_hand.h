#pragma once

aclnnStatus aclnnScaleByHandGetWorkspaceSize(const aclTensor* x, uint64_t* workspaceSize,
                                             aclOpExecutor** executor);
