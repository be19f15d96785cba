#pragma once

#include "aclnn/opdev/make_op_executor.h"

namespace l0op {

const aclTensor* Transpose(const aclTensor* x, const aclIntArray* axes, aclOpExecutor* executor);

}  // namespace l0op
