#pragma once

#include "graph/operator_reg.h"

namespace ge {

// clang-format off
REG_OP(Select)
    .INPUT(condition, TensorType::ALL())
    .INPUT(x1, TensorType::ALL())
    .INPUT(x2, TensorType::ALL())
    .OUTPUT(y, TensorType::ALL())
    .OP_END_FACTORY_REG(Select)

REG_OP(SelectV2)
    .INPUT(condition, TensorType::ALL())
    .INPUT(then, TensorType::ALL())
    .INPUT(else, TensorType::ALL())
    .OUTPUT(result, TensorType::ALL())
    .OP_END_FACTORY_REG(SelectV2)
// clang-format on

}  // namespace ge
