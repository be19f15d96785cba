// What host code and kernels must agree on for the library's functions of rows: the tiling structs,
// and the least temporary space. Host code may be C++11.
#pragma once

#include <cstdint>

#include "tilecast_sim/norm_tiling.h"

// clang-format off
#define TILECAST_TOP_K_FIELDS(X)                                                              \
  X(int32_t, tmpLocalSize) X(int32_t, allDataSize) X(int32_t, innerDataSize)                  \
  X(uint32_t, sortRepeat) X(int32_t, mrgSortRepeat) X(int32_t, kAlignFourBytes)               \
  X(int32_t, kAlignTwoBytes) X(int32_t, maskOffset) X(int32_t, maskVreducev2FourBytes)        \
  X(int32_t, maskVreducev2TwoBytes) X(int32_t, mrgSortSrc1offset)                             \
  X(int32_t, mrgSortSrc2offset) X(int32_t, mrgSortSrc3offset)                                 \
  X(int32_t, mrgSortTwoQueueSrc1Offset) X(int32_t, mrgFourQueueTailPara1)                     \
  X(int32_t, mrgFourQueueTailPara2) X(int32_t, srcIndexOffset)                                \
  X(uint32_t, copyUbToUbBlockCount) X(int32_t, topkMrgSrc1MaskSizeOffset)                     \
  X(int32_t, topkNSmallSrcIndexOffset) X(uint32_t, vreduceValMask0)                           \
  X(uint32_t, vreduceValMask1) X(uint32_t, vreduceIdxMask0) X(uint32_t, vreduceIdxMask1)      \
  X(uint16_t, vreducehalfValMask0) X(uint16_t, vreducehalfValMask1)                           \
  X(uint16_t, vreducehalfValMask2) X(uint16_t, vreducehalfValMask3)                           \
  X(uint16_t, vreducehalfValMask4) X(uint16_t, vreducehalfValMask5)                           \
  X(uint16_t, vreducehalfValMask6) X(uint16_t, vreducehalfValMask7)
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
struct TopkTiling { TILECAST_TOP_K_FIELDS(TILECAST_FIELD) };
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
using ::TopkTiling;
}  // namespace tiling

enum class TopKMode { TOPK_NORMAL, TOPK_NSMALL };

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

/// Pairs of a score and an index, made indexes, and `negated` bytes for each negated score.
constexpr uint64_t top_k_scratch(uint64_t rows, uint64_t columns, bool is_small, bool has_indexes,
                                 uint64_t negated) {
  return is_small ? rows * columns * ((has_indexes ? 8 : 12) + negated) + 64
                  : columns * (has_indexes ? 16 : 20);
}

enum class Gate : uint8_t { gelu, relu, swish };

/// How many tensors of temporary space a gated activation takes.
constexpr uint64_t gate_scratch_tensors(Gate gate, uint64_t width) {
  return width != 2 ? 0 : gate == Gate::gelu ? 4 : 6;
}

}  // namespace tilecast_sim
