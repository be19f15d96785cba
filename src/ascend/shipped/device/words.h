// Elements of 8 bytes, to and from their two words. The vector unit computes only on those.
// Each `count` is of elements, and is a multiple of 64.
#pragma once

#include "kernel_operator.h"

namespace tilecast {
namespace ascend {

using Words = AscendC::LocalTensor<int32_t>;

/// `Which` is 0 for the low words, and 1 for the high ones.
template <int Which>
__aicore__ inline void take_words(const Words& to, const Words& pairs, uint32_t count) {
  constexpr uint8_t kEveryOther = 1 + Which;
  const AscendC::GatherMaskParams whole_repeats(1, static_cast<uint16_t>(count / 32), 8, 0);
  uint64_t kept = 0;
  AscendC::GatherMask(to, pairs, kEveryOther, false, 0, whole_repeats, kept);
}

/// Two transposes of 16 blocks interleave 64 elements, several times faster than Gather. After the
/// first, blocks 2i and 2i + 1 hold word i of eight blocks of `low` and of `high`.
/// One call takes 255 repeats, and more would not fit in UB.
__aicore__ inline void join_words(const Words& to, const Words& low, const Words& high,
                                  uint32_t count) {
  const uint64_t to_at = (uint64_t)to.GetPhyAddr();
  const uint64_t low_at = (uint64_t)low.GetPhyAddr();
  const uint64_t high_at = (uint64_t)high.GetPhyAddr();
  uint64_t planes[16];
  uint64_t pairs[16];
  for (uint64_t block = 0; block < 8; ++block) {
    planes[block] = low_at + 32 * block;
    planes[block + 8] = high_at + 32 * block;
  }
  for (uint64_t block = 0; block < 16; ++block) {
    pairs[block] = to_at + 32 * block;
  }
  // A single repeat would add its strides to the addresses.
  const auto repeats = static_cast<uint8_t>(count / 64);
  const uint16_t plane_step = repeats > 1 ? 8 : 0;
  const uint16_t pair_step = repeats > 1 ? 16 : 0;
  AscendC::TransDataTo5HD<int32_t>(
      pairs, planes, AscendC::TransDataTo5HDParams(false, false, repeats, pair_step, plane_step));
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::TransDataTo5HD<int32_t>(
      pairs, pairs, AscendC::TransDataTo5HDParams(false, false, repeats, pair_step, pair_step));
}

}  // namespace ascend
}  // namespace tilecast
