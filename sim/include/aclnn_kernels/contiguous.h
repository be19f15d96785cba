#pragma once

#include "aclnn/opdev/make_op_executor.h"

namespace l0op {

/// The same values, dense.
const aclTensor* Contiguous(const aclTensor* x, aclOpExecutor* executor);
/// Copies `x` into the view `y`, and gives `y`.
const aclTensor* ViewCopy(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor);

}  // namespace l0op
