#pragma once

#include <cstdint>

constexpr size_t kMostAxes = 8;  ///< As in opbase, no include declares size_t.

struct Walk {
  int64_t count;
  int64_t step;  ///< Of the first input.
};
