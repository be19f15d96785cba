#pragma once

#include <array>
#include <cstdint>

#include "cpu/feed.h"
#include "cpu/lookahead.h"
#include "cpu/odometer.h"
#include "cpu/panel.h"
#include "cpu/sink.h"

namespace tilecast::cpu {

/// One thread's part in a job: it walks tiles, and the runs in each.
class Worker {
 public:
  Worker(const Job& job, const Tiling& tiling, const Loops& loops);

  /// Computes the tiles numbered from `first` up to `end`.
  void compute(std::int64_t first, std::int64_t end);

  /// Makes the results visible to other threads.
  void finish() { sink_.finish(); }

 private:
  /// The links of an operand's route, any of which may be absent. They live in the scratch.
  struct Chain {
    const std::byte* start;
    const std::byte* corner;  ///< Of the current tile, in the panel if there is one.
    Lookahead* lookahead;
    std::int64_t lines_per_run;  ///< For the lookahead.
    Panel* panel;
    Feed* feed;
  };

  void make_chain(int operand);
  Extent make_room_around(int input);
  void make_odometers();
  void enter_tile();
  void compute_tile();
  void compute_run(std::int64_t steps, std::int64_t stacked, bool starts_tile);

  const Pass& pass_;
  const Tiling& tiling_;
  int operands_;
  std::int64_t runs_ahead_;  ///< A short run is over before memory could deliver the next.
  Scratch scratch_;
  Sink sink_;
  std::array<Chain, kMostOperands> chains_;
  Block block_;
  Odometer tiles_;  ///< Has a wheel for the cut axis and each one outside it.
  Odometer runs_;   ///< Has a wheel for the cut axis and each other one that tiles span.
  std::array<int, kMaxAxes> run_axes_;  ///< The axis of each wheel of `runs_`.
  Extents extents_;                     ///< The current tile's.
};

}  // namespace tilecast::cpu
