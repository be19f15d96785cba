#pragma once

#include "aclnn/opdev/make_op_executor.h"

namespace l0op {

/// Changes only the tag, and that of `x` itself if there is no executor.
const aclTensor* ReFormat(const aclTensor* x, const op::Format& format,
                          aclOpExecutor* executor = nullptr);
/// Not simulated, unless `x` has that format already.
const aclTensor* TransData(const aclTensor* x, op::Format format, int64_t groups,
                           aclOpExecutor* executor);

}  // namespace l0op
