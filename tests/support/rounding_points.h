#pragma once

#include <cstdint>
#include <vector>

#include "tilecast/dtype.h"

namespace tilecast::test {

/// The bits of the f32 values that tell roundings to a 16-bit float apart: each of its values, each
/// tie between two of them with the f32 on either side, and the extremes and NaNs of f32.
std::vector<std::uint64_t> rounding_points(DType dtype);

}  // namespace tilecast::test
