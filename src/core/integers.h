// Rounding for non-negative sizes. C++14, since it is exported.
#pragma once

#include <cstdint>

namespace tilecast {

constexpr std::int64_t divide_up(std::int64_t value, std::int64_t divisor) {
  return (value + divisor - 1) / divisor;
}

constexpr std::int64_t round_up(std::int64_t value, std::int64_t multiple) {
  return divide_up(value, multiple) * multiple;
}

}  // namespace tilecast
