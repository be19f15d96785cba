#pragma once

#include <cstdint>

struct Walk {
  int64_t count;
  int64_t step;  ///< Of the first input.
};
