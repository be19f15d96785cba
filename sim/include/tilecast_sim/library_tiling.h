// What host code and kernels must agree on for the library's functions of rows: the tiling structs,
// and the least temporary space. Host code may be C++11.
#pragma once

#include <cstdint>

#include "tilecast_sim/norm_tiling.h"

// clang-format off
#define TILECAST_SOFTMAX_FIELDS(X)                                                            \
  X(uint32_t, srcM) X(uint32_t, srcK) X(uint32_t, srcSize) X(uint32_t, outMaxM)               \
  X(uint32_t, outMaxK) X(uint32_t, outMaxSize) X(uint32_t, splitM) X(uint32_t, splitK)        \
  X(uint32_t, splitSize) X(uint32_t, reduceM) X(uint32_t, reduceK) X(uint32_t, reduceSize)    \
  X(uint32_t, rangeM) X(uint32_t, tailM) X(uint32_t, tailSplitSize) X(uint32_t, tailReduceSize)
#define TILECAST_RMS_NORM_FIELDS(X)                                                           \
  X(uint32_t, bLength) X(uint32_t, sLength) X(uint32_t, hLength) X(uint32_t, originalHLength) \
  X(float, reciprocalOfHLength) X(uint32_t, mainBshLength) X(uint32_t, mainBsLength)          \
  X(uint32_t, mainBsLengthAlign) X(uint32_t, loopRound) X(uint32_t, inputTailPos)             \
  X(uint32_t, tailBshLength) X(uint32_t, tailBsLength)

#define TILECAST_FIELD(type, name) type name = 0;
struct SoftMaxTiling { TILECAST_SOFTMAX_FIELDS(TILECAST_FIELD) };
struct LogSoftMaxTiling { TILECAST_SOFTMAX_FIELDS(TILECAST_FIELD) };
struct RmsNormTiling { TILECAST_RMS_NORM_FIELDS(TILECAST_FIELD) };
#undef TILECAST_FIELD
// clang-format on

namespace AscendC {
namespace tiling {
using ::LogSoftMaxTiling;
using ::RmsNormTiling;
using ::SoftMaxTiling;
}  // namespace tiling
}  // namespace AscendC

namespace tilecast_sim {

/// These give bytes, for one row of `columns` elements of `width` bytes.
constexpr uint64_t softmax_scratch(uint64_t columns, uint64_t width) {
  return 4 * (columns + 64 + (width == 2 ? 16 : 8));
}
constexpr uint64_t rms_norm_scratch(uint64_t columns, uint64_t width) {
  return 4 * ((width == 2 ? 2 : 1) * columns + 8);
}

/// Along rows it transposes 16 at a time. Along columns it only widens halves.
constexpr uint64_t running_sum_scratch(uint64_t rows, uint64_t columns, uint64_t width,
                                       bool along_rows) {
  return along_rows ? 16 * columns * (width == 2 ? 6 : 8) : width == 2 ? 4 * rows * columns : 0;
}

enum class Gate : uint8_t { gelu, relu, swish };

/// How many tensors of temporary space a gated activation takes.
constexpr uint64_t gate_scratch_tensors(Gate gate, uint64_t width) {
  return width != 2 ? 0 : gate == Gate::gelu ? 4 : 6;
}

}  // namespace tilecast_sim
