// Launches on the AI CPU. A project's own code for it is not built, so only stand-ins serve them.
#pragma once

#include "aclnn/opdev/make_op_executor.h"

namespace ge {
enum UnknowShapeOpType {
  DEPEND_IN_SHAPE = 1,
  DEPEND_CONST_VALUE,
  DEPEND_SHAPE_RANGE,
  DEPEND_COMPUTE
};
}

namespace op::internal {

struct AicpuTaskSpace {
  explicit AicpuTaskSpace(const std::string& /*type*/,
                          ge::UnknowShapeOpType /*shape*/ = ge::DEPEND_IN_SHAPE,
                          bool /*is_tensorflow*/ = false) {}
  void SetRef(size_t /*index*/, bool /*is_input*/ = true) {}
};

}  // namespace op::internal

#define OP_ATTR_NAMES ::op::FVector<std::string>
#define ADD_TO_LAUNCHER_LIST_AICPU(type, names, ...) \
  ::tilecast_sim::opdev::add_launch(executor, #type, op::AI_CPU, {__VA_ARGS__})
