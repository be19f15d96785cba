#include "opdev/op_executor.h"

const aclTensor* Scale(const aclTensor* x, aclOpExecutor* executor);
