// What Compare and Select do to their lanes. Element `i` has bit `i % 8` of byte `i / 8`.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tilecast_sim/compare.h"

namespace tilecast_sim::lanewise {

/// At most a piece, of float, double or integers. It writes whole bytes, filled up with
/// zeros.
template <class T>
void compare_lanes(AscendC::CMPMODE mode, const T* a, const T* b, std::uint8_t* bits,
                   std::size_t count);

/// For unsigned integers. Takes `a` where the bits from `first_bit` on are set.
template <class T>
void select_lanes(const std::uint8_t* bits, std::size_t first_bit, const T* a, const T* b, T* to,
                  std::size_t count);

inline bool bit_at(const std::uint8_t* bits, std::size_t index) {
  return (bits[index / 8] >> index % 8 & 1) != 0;
}

}  // namespace tilecast_sim::lanewise
