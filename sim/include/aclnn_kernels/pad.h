#pragma once

#include "aclnn/opdev/make_op_executor.h"

namespace l0op {

/// Not simulated.
const aclTensor* Pad(const aclTensor* x, const aclTensor* paddings, aclOpExecutor* executor);

}  // namespace l0op
