// Counting and finding bits on the scalar unit.
#pragma once

#include <cstdint>

namespace AscendC {

template <int bit>
int64_t GetBitCount(uint64_t value) {
  static_assert(bit == 0 || bit == 1, "GetBitCount counts the bits that are 0, or 1");
  return __builtin_popcountll(bit == 1 ? value : ~value);
}

/// The position of the lowest bit that is `bit`, or -1.
template <int bit>
int64_t GetSFFValue(uint64_t value) {
  static_assert(bit == 0 || bit == 1, "GetSFFValue finds a bit that is 0, or 1");
  return __builtin_ffsll(static_cast<int64_t>(bit == 1 ? value : ~value)) - 1;
}

inline int64_t CountLeadingZero(uint64_t value) { return value == 0 ? 64 : __builtin_clzll(value); }

/// The sign itself is not counted, and a value whose bits are all the same gives -1.
inline int64_t CountBitsCntSameAsSignBit(int64_t value) {
  return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value);
}

// The older names.
template <int bit>
int64_t ScalarGetCountOfValue(uint64_t value) {
  return GetBitCount<bit>(value);
}

template <int bit>
int64_t ScalarGetSFFValue(uint64_t value) {
  return GetSFFValue<bit>(value);
}

inline int64_t ScalarCountLeadingZero(uint64_t value) { return CountLeadingZero(value); }

}  // namespace AscendC

// The raw intrinsics. As templates they give way to a program's own functions of these names.
template <class = void>
int64_t clz(uint64_t value) {
  return AscendC::CountLeadingZero(value);
}

template <class = void>
int64_t bcnt1(uint64_t value) {
  return AscendC::GetBitCount<1>(value);
}

template <class = void>
uint64_t sbitset0(uint64_t value, int64_t bit) {
  return value & ~(uint64_t{1} << (bit & 63));
}

template <class = void>
uint64_t sbitset1(uint64_t value, int64_t bit) {
  return value | uint64_t{1} << (bit & 63);
}
