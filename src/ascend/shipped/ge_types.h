// What CANN's graph engine calls our types. C++14, like tiling.h.
#pragma once

#include "graph/types.h"

namespace tilecast {
namespace ascend {

/// In the order of DType.
constexpr ge::DataType kGeTypes[] = {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16,  ge::DT_DOUBLE,
                                     ge::DT_INT8,  ge::DT_UINT8,   ge::DT_INT16, ge::DT_INT32,
                                     ge::DT_INT64, ge::DT_BOOL};

}  // namespace ascend
}  // namespace tilecast
