#include "add_sample.h"

#include "opdev/make_op_executor.h"

namespace l0op {

OP_TYPE_REGISTER(AddSample)

const aclTensor* AddSample(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor) {
  aclTensor* z = executor->AllocTensor(x->GetDataType(), ge::FORMAT_ND, ge::FORMAT_ND);
  CHECK_RET(INFER_SHAPE(AddSample, OP_INPUT(x, y), OP_OUTPUT(z)) == ACLNN_SUCCESS, nullptr);
  CHECK_RET(ADD_TO_LAUNCHER_LIST_AICORE(AddSample, OP_INPUT(x, y), OP_OUTPUT(z)) == 0, nullptr);
  return z;
}

}  // namespace l0op
