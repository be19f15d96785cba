// The extra launch that mixed types need. C++14, like tiling.h.
#pragma once

#include "ascend/shipped/variant.h"

namespace tilecast {
namespace ascend {

/// Converts `count` dense elements. Neither type is f64, and `to_type` is of no lower kind.
void launch_conversion(void* to, Storage to_type, void* from, Storage from_type, std::int64_t count,
                       const Platform& platform, void* stream);

}  // namespace ascend
}  // namespace tilecast
