// How a lane-by-lane call passes its strides and operands to the simulator.
#pragma once

#include "tilecast_sim/lanes.h"

namespace AscendC {

/// Strides count 32-byte blocks, from the start of one block or repeat to the start of the next.
struct BinaryRepeatParams {
  constexpr BinaryRepeatParams() = default;
  constexpr BinaryRepeatParams(uint8_t dst_block, uint8_t src0_block, uint8_t src1_block,
                               uint8_t dst_repeat, uint8_t src0_repeat, uint8_t src1_repeat)
      : dstBlkStride(dst_block),
        src0BlkStride(src0_block),
        src1BlkStride(src1_block),
        dstRepStride(dst_repeat),
        src0RepStride(src0_repeat),
        src1RepStride(src1_repeat) {}

  uint8_t dstBlkStride = 1;
  uint8_t src0BlkStride = 1;
  uint8_t src1BlkStride = 1;
  uint8_t dstRepStride = 8;
  uint8_t src0RepStride = 8;
  uint8_t src1RepStride = 8;
  // These are reserved, and change nothing.
  uint32_t blockNumber = 8;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
};

struct UnaryRepeatParams {
  constexpr UnaryRepeatParams() = default;
  constexpr UnaryRepeatParams(uint16_t dst_block, uint16_t src_block, uint8_t dst_repeat,
                              uint8_t src_repeat, bool half_block = false)
      : dstBlkStride(dst_block),
        srcBlkStride(src_block),
        dstRepStride(dst_repeat),
        srcRepStride(src_repeat),
        halfBlock(half_block) {}

  uint16_t dstBlkStride = 1;
  uint16_t srcBlkStride = 1;
  uint8_t dstRepStride = 8;
  uint8_t srcRepStride = 8;
  // These are reserved, and change nothing.
  uint32_t blockNumber = 8;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
  bool halfBlock = false;
};

}  // namespace AscendC

namespace tilecast_sim {
namespace lanewise {

struct Strides {
  static constexpr uint32_t kDense = ~0U;  ///< Each repeat follows on from the last.

  uint32_t block = 1;
  uint32_t repeat = kDense;
};

struct Layout {
  Lanes lanes;
  Strides dst;
  Strides src0;
  Strides src1;
};

inline Layout dense(int64_t count, bool sets_mask = true) {
  return {counted(count, sets_mask), {}, {}, {}};
}

inline Layout strided(const Lanes& lanes, const AscendC::BinaryRepeatParams& p) {
  return {lanes,
          {p.dstBlkStride, p.dstRepStride},
          {p.src0BlkStride, p.src0RepStride},
          {p.src1BlkStride, p.src1RepStride}};
}

inline Layout strided(const Lanes& lanes, const AscendC::UnaryRepeatParams& p) {
  return {lanes, {p.dstBlkStride, p.dstRepStride}, {p.srcBlkStride, p.srcRepStride}, {}};
}

/// A tensor, a scalar, or nothing.
struct Operand {
  const Local* tensor = nullptr;
  Type type = Type::other;
  uint64_t scalar = 0;
};

template <class T>
Operand operand(const AscendC::LocalTensor<T>& tensor) {
  constexpr Type type = type_of<T>();
  return {&tensor.tilecast_place(), type, 0};
}

template <class T>
Operand operand(const T& scalar) {
  constexpr Type type = type_of<T>();
  return {nullptr, type, bits_of(scalar)};
}

struct Call {
  const char* name;
  Operand dst;
  Operand src0;
  Operand src1;
  Layout layout;
  Site site;
  // For Ascend 950.
  bool keeps_subnormals = false;
  bool scalar_is_first = false;  ///< The user gave `src1` before `src0`.
};

/// T, in a parameter that takes no part in deduction.
template <class T>
using Given = typename std::enable_if<true, T>::type;

}  // namespace lanewise
}  // namespace tilecast_sim
