// What host code and kernels must agree on for the library of Ascend 950. Host code may be C++11.
#pragma once

#include <cstdint>

namespace AscendC {

enum class SortType { RADIX_SORT, MERGE_SORT };

struct SortConfig {
  SortType type = SortType::RADIX_SORT;
  bool isDescend = false;
  // Only host code reads the rest.
  bool hasSrcIndex = false;
  bool hasDstIndex = false;
};

namespace tiling {

struct PadTiling {
  uint32_t srcHeight = 0;
  uint32_t srcWidth = 0;
  uint32_t srcOriWidth = 0;
};

struct UnPadTiling {
  uint32_t srcHeight = 0;
  uint32_t srcWidth = 0;
};

}  // namespace tiling
}  // namespace AscendC
