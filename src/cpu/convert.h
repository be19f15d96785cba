#pragma once

#include <cstddef>
#include <cstdint>

#include "tilecast/dtype.h"

namespace tilecast::cpu {

/// Converts `count` dense elements, touching no others.
using Convert = void (*)(const std::byte* from, std::int64_t count, std::byte* to);

/// Null if the types are the same.
Convert find_conversion(DType from, DType to);

}  // namespace tilecast::cpu
