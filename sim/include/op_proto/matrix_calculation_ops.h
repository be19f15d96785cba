#pragma once

#include "graph/operator_reg.h"

namespace ge {

// clang-format off
REG_OP(Addr)
    .INPUT(x1, TensorType::ALL())
    .INPUT(x2, TensorType::ALL())
    .INPUT(x3, TensorType::ALL())
    .INPUT(beta, TensorType::ALL())
    .INPUT(alpha, TensorType::ALL())
    .OUTPUT(y, TensorType::ALL())
    .OP_END_FACTORY_REG(Addr)
// clang-format on

}  // namespace ge
