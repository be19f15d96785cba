#pragma once

#include "aclnn/opdev/make_op_executor.h"

namespace l0op {

// One dimension may be -1.
const aclTensor* Reshape(const aclTensor* x, const op::Shape& shape, aclOpExecutor* executor);
const aclTensor* Reshape(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor);

}  // namespace l0op
