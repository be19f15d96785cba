#pragma once

#include "aclnn/opdev/make_op_executor.h"

namespace l0op {

/// A size of -1 reaches to the end of its axis.
const aclTensor* Slice(const aclTensor* x, const aclIntArray* offsets, const aclIntArray* sizes,
                       aclOpExecutor* executor);

}  // namespace l0op
