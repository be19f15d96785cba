// Runs are worked in pieces, so that their temporaries stay in the cache.
#pragma once

#include <array>
#include <cstddef>

namespace tilecast_sim::lanewise {

/// In elements: a whole number of repeats of any type.
inline constexpr std::size_t kPiece = 512;

template <class T>
using Piece = std::array<T, kPiece>;

template <class Visit>
void for_each_piece(std::size_t count, const Visit& visit) {
  for (std::size_t first = 0; first < count; first += kPiece)
    visit(first, count - first < kPiece ? count - first : kPiece);
}

}  // namespace tilecast_sim::lanewise
