// The bytes that nested loops with fixed strides touch.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "sim/device/machine/range_map.h"

namespace tilecast_sim {

class Lattice {
 public:
  Lattice(std::uint64_t begin, std::uint64_t length) : begin_(begin), length_(length) {}

  /// Puts one more loop around it, of at least one turn. It takes five.
  void repeat(std::uint64_t count, std::uint64_t stride);

  /// An end beyond all memory stands for any that is larger.
  Range hull() const;

  /// Whether two turns touch the same byte. The cost may grow with the size of the hull.
  bool overlaps_itself() const;

  /// All its bytes, in as few Bursts as merging its loops gives.
  std::vector<Bursts> bursts() const;

 private:
  struct Loop {
    std::uint64_t count;
    std::uint64_t stride;
  };

  std::span<const Loop> loops() const { return std::span(loops_).first(rank_); }

  std::uint64_t begin_;
  std::uint64_t length_;
  std::array<Loop, 5> loops_{};  ///< By rising stride. Each has several turns.
  std::size_t rank_ = 0;
};

}  // namespace tilecast_sim
