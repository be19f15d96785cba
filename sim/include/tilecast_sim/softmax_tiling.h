// How the forms of softmax split their rows, for host code and kernels. Host code may be C++11.
#pragma once

#include "tilecast_sim/library_tiling.h"

#if __cplusplus >= 201402L
#define TILECAST_CONSTEXPR constexpr
#else
#define TILECAST_CONSTEXPR inline
#endif

namespace tilecast_sim {

/// These give bytes, for one row. `statistic` is the width of the sums and maxima.
constexpr uint64_t flash_scratch(uint64_t columns, uint64_t statistic, bool updates) {
  return updates ? 4 * (2 * columns + (statistic == 2 ? 64 : 32))
                 : softmax_scratch(columns, statistic);
}
constexpr uint64_t flash_v2_scratch(uint64_t columns, uint64_t width, uint64_t statistic,
                                    bool is_basic_block) {
  return softmax_scratch(width == 2 ? columns : 0, statistic) + (is_basic_block
                                                                     ? (columns == 1024 ? 256 : 0)
                                                                 : width != 2     ? 0
                                                                 : statistic == 2 ? 64
                                                                                  : 32);
}
constexpr uint64_t softmax_gradient_scratch(uint64_t columns, uint64_t width, bool is_front) {
  return width == 2 ? softmax_scratch(3 * columns + 16, 2)
                    : softmax_scratch(columns + (is_front ? 0 : 8), 4);
}

constexpr bool is_softmax_basic_block(uint32_t rows, uint32_t columns) {
  return rows % 8 == 0 && columns % 64 == 0;
}

/// Takes up to `fitting` rows at a time, and at least one. With `evenly`, a shape of basic blocks
/// is split without a tail, into pieces of fewer than 256 repeats.
template <class Tiling>
TILECAST_CONSTEXPR Tiling split_softmax(uint32_t rows, uint32_t columns, uint32_t statistic,
                                        uint64_t fitting, bool evenly) {
  uint32_t piece = fitting < rows ? static_cast<uint32_t>(fitting) : rows;
  if (piece < rows && piece > 8) piece -= piece % 8;
  if (evenly && piece > 8 && is_softmax_basic_block(rows, columns)) {
    while (rows % piece != 0) piece -= 8;
    while (uint64_t{piece} * columns >= 256 * 64) piece /= 2;
  }
  Tiling it;
  it.srcM = it.outMaxM = rows;
  it.srcK = it.splitK = columns;
  it.outMaxK = it.reduceK = statistic == 2 ? 16 : 8;
  it.splitM = it.reduceM = piece == 0 ? 1 : piece;
  it.rangeM = rows / it.splitM;
  it.tailM = rows % it.splitM;
  it.srcSize = rows * columns;
  it.outMaxSize = rows * it.outMaxK;
  it.splitSize = it.splitM * columns;
  it.reduceSize = it.splitM * it.reduceK;
  it.tailSplitSize = it.tailM * columns;
  it.tailReduceSize = it.tailM * it.reduceK;
  return it;
}

/// With `packs`, the statistics of a piece must fill whole blocks.
TILECAST_CONSTEXPR SoftMaxTiling split_flash_v2(uint32_t rows, uint32_t columns, uint32_t width,
                                                uint32_t statistic, uint32_t space,
                                                bool is_basic_block, bool packs) {
  const bool is_basic = is_basic_block && is_softmax_basic_block(rows, columns);
  uint64_t fitting = space / flash_v2_scratch(columns, width, statistic, is_basic);
  if (packs && width == 2 && fitting < rows && fitting > 16) fitting -= fitting % 16;
  return split_softmax<SoftMaxTiling>(rows, columns, statistic, fitting, is_basic);
}

}  // namespace tilecast_sim

#undef TILECAST_CONSTEXPR
