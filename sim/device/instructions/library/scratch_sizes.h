#pragma once

#include <bit>
#include <cstdint>

namespace tilecast_sim {

/// A reduction by pattern first folds its axis to this length: the largest power of two below it.
constexpr std::uint64_t folded_length(std::uint64_t length) {
  return length <= 1 ? 1 : std::bit_floor(length - 1);
}

}  // namespace tilecast_sim
