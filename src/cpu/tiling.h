// How the CPU engine cuts up a plan.
//
// A *tile* is a box of runs, and the unit that threads share out. Usually it is a single run. It
// spans more when an operand is better read in another order than the output's, or is used again.
#pragma once

#include <array>
#include <cstdint>

#include "cpu/kernel.h"
#include "cpu/run_shape.h"

namespace tilecast::cpu {

/// A number for each axis of the plan.
using Extents = std::array<std::int64_t, kMaxAxes>;

enum class Prefetch : std::uint8_t {
  none,
  in_loop,    ///< The loop looks a little ahead of its own loads.
  next_tile,  ///< All of the next tile is fetched, in the operand's order, during this one.
};

/// The way of an operand between memory and the loop. An input is first transposed, if it has a
/// panel; `access` then says how it lies there.
struct Route {
  Prefetch prefetch;
  bool has_panel;
  Access access;
  int kept_runs;  ///< How many gathered runs stay, for when the walk comes back to them.
};

struct Tiling {
  RunShape run;
  Extents extent;  ///< The tile's.
  std::int64_t tiles;
  std::int64_t runs_per_tile;
  /// How many runs one call of the loop takes as its rows, along the first axis beyond the cut that
  /// tiles span. Short runs would otherwise spend their time on getting started.
  std::int64_t stack;
  std::array<Route, kMostOperands> routes;
  int threads;
  bool streaming;
};

/// The plan must not be empty. Addresses are not looked at.
Tiling make_tiling(const Job& job);

}  // namespace tilecast::cpu
