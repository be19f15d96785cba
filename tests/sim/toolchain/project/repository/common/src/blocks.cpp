#include "aclnn/opdev/op_log.h"

unsigned Blocks() {
  OP_LOGD("%d block", 1);
  return 1;
}
