#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/pass.h"
#include "cpu/scratch.h"
#include "cpu/tiling.h"

namespace tilecast::cpu {

/// Prefetches one tile of an operand, a few lines at a time and in the operand's own order. Memory
/// then works on the next tile while the core works on this one.
class Lookahead {
 public:
  Lookahead(const Pass& pass, const Tiling& tiling, int operand, Scratch& scratch);

  /// About how many lines a tile has.
  std::int64_t lines() const { return lines_; }

  /// Turns to the tile that starts at `corner`, unless it was the last one too.
  void aim(const std::byte* corner) {
    const auto address = reinterpret_cast<std::uintptr_t>(corner);
    if (address == corner_) return;
    corner_ = address;
    next_piece_ = 0;
    at_ = end_ = 0;
  }

  /// Addresses are integers here, since a tile at the edge reaches beyond the operand. It must be
  /// inlined: GCC drops calls that have no effect that it can see.
  [[gnu::always_inline]] void advance(std::int64_t lines) {
    std::uintptr_t at = at_;
    for (; lines > 0; --lines, at += kLineBytes) {
      if (at >= end_) {
        if (next_piece_ == pieces_.size()) break;
        at = corner_ + pieces_[next_piece_++];
        end_ = at + piece_bytes_;
        at -= at % kLineBytes;
      }
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      __builtin_prefetch(reinterpret_cast<const void*>(at), 0, 2);
    }
    at_ = at;
  }

 private:
  std::span<const std::int64_t> pieces_;  ///< Where each starts, from the tile's corner.
  std::int64_t piece_bytes_ = 0;
  std::int64_t lines_ = 0;
  std::uintptr_t corner_ = 0;
  std::size_t next_piece_ = 0;
  std::uintptr_t at_ = 0;
  std::uintptr_t end_ = 0;
};

}  // namespace tilecast::cpu
