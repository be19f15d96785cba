// Sets of a register's bytes.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "tilecast_sim/a5/reg/state.h"

namespace tilecast_sim::reg {

inline constexpr Bits kNoBits = {};
inline constexpr Bits kAllBits = {{~0ULL, ~0ULL, ~0ULL, ~0ULL}};

constexpr Bits operator&(const Bits& a, const Bits& b) {
  return {{a.words[0] & b.words[0], a.words[1] & b.words[1], a.words[2] & b.words[2],
           a.words[3] & b.words[3]}};
}

constexpr Bits operator|(const Bits& a, const Bits& b) {
  return {{a.words[0] | b.words[0], a.words[1] | b.words[1], a.words[2] | b.words[2],
           a.words[3] | b.words[3]}};
}

constexpr Bits operator~(const Bits& a) {
  return {{~a.words[0], ~a.words[1], ~a.words[2], ~a.words[3]}};
}

constexpr bool any(const Bits& a) {
  return (a.words[0] | a.words[1] | a.words[2] | a.words[3]) != 0;
}

constexpr bool all(const Bits& a) {
  return (a.words[0] & a.words[1] & a.words[2] & a.words[3]) == ~0ULL;
}

constexpr bool test(const Bits& a, std::uint32_t bit) {
  return (a.words[bit / 64] >> (bit % 64) & 1) != 0;
}

constexpr void set(Bits& a, std::uint32_t bit, bool value = true) {
  a.words[bit / 64] = (a.words[bit / 64] & ~(1ULL << (bit % 64))) | std::uint64_t{value}
                                                                        << (bit % 64);
}

constexpr Bits first_bits(std::uint32_t count) {
  Bits bits = {};
  for (std::uint32_t i = 0; i < 4 && count > 64 * i; ++i)
    bits.words[i] = count >= 64 * (i + 1) ? ~0ULL : (1ULL << (count % 64)) - 1;
  return bits;
}

/// The lowest bit of each lane of `width` bytes, which is 1, 2, 4 or 8.
constexpr Bits lane_starts(std::uint32_t width) {
  const std::uint64_t word = width == 1   ? ~0ULL
                             : width == 2 ? 0x5555555555555555
                             : width == 4 ? 0x1111111111111111
                                          : 0x0101010101010101;
  return {{word, word, word, word}};
}

/// All bytes of the lanes whose lowest bit is set. This is how a mask is read.
constexpr Bits selected_bytes(const Bits& mask, std::uint32_t width) {
  Bits bytes = mask & lane_starts(width);
  for (std::uint64_t& word : bytes.words) word *= (1ULL << width) - 1;
  return bytes;
}

/// All bytes of the lanes that have any bit set.
constexpr Bits whole_lanes(Bits bytes, std::uint32_t width) {
  for (std::uint64_t& word : bytes.words) {
    for (std::uint32_t shift = 1; shift < width; shift *= 2) word |= word >> shift;
  }
  return selected_bytes(bytes, width);
}

/// The first bit from `from` on that has this value, or kBytes.
constexpr std::uint32_t find_bit(const Bits& bits, bool value, std::uint32_t from) {
  for (std::uint32_t at = from; at < kBytes; at = at / 64 * 64 + 64) {
    const std::uint64_t rest = (value ? bits.words[at / 64] : ~bits.words[at / 64]) >> (at % 64);
    if (rest != 0) return at + std::countr_zero(rest);
  }
  return kBytes;
}

/// Calls `visit(begin, end)` for each run of set bits.
template <class Visit>
void for_each_run(const Bits& bits, const Visit& visit) {
  for (std::uint32_t begin = find_bit(bits, true, 0); begin < kBytes;) {
    const std::uint32_t end = find_bit(bits, false, begin);
    visit(begin, end);
    begin = find_bit(bits, true, end);
  }
}

}  // namespace tilecast_sim::reg
