// How the CPU engine cuts up a plan.
//
// A *run* is what one kernel call computes: the innermost axes whole and a piece of the next, the
// `cut` axis. A *tile* is a box of runs, and the unit that threads share out. Usually it is a
// single run. It spans more axes when an operand is better read in another order than the output's.
#pragma once

#include <array>
#include <cstdint>

#include "core/call.h"

namespace tilecast::cpu {

/// How an operand lies within a run.
enum class Access {
  dense,       ///< Used where it is.
  constant,    ///< One value.
  strided,     ///< Gathered into a buffer, or for the output scattered from one.
  transposed,  ///< Transposed into a panel, a tile at a time.
};

inline constexpr int kMostKeptRuns = 32;

struct Tiling {
  int cut;
  std::int64_t row;                           ///< Elements in one step along the cut axis.
  std::int64_t run_rows;                      ///< Steps along the cut axis in one run.
  std::array<std::int64_t, kMaxAxes> extent;  ///< The tile's, along each axis of the plan.
  std::int64_t tiles;
  std::int64_t runs_per_tile;
  std::array<Access, kMaxOperands> access;
  /// How many prepared runs each input keeps, for when the walk comes back to them.
  std::array<int, kMaxOperands> kept_runs;
  int threads;
  bool streaming;
  bool prefetches;
  /// Tiles follow each other along this axis first. It is the cut axis unless the engine says
  /// otherwise.
  int leading_axis;

  std::int64_t run() const { return row * run_rows; }
};

/// The plan must not be empty. Addresses are not looked at.
Tiling make_tiling(const Call& call);

/// The bytes that kernels load and store, broadcast ones counted every time.
std::int64_t work_bytes(const Call& call);

/// The axis, other than the innermost, along which the operand is dense; or -1.
int dense_outer_axis(const Plan& plan, int operand);

/// Bytes from one line of a panel to the next, for lines of `bytes`: an odd number of cache lines,
/// so that a column of the panel spreads over all the sets of a cache.
std::int64_t panel_pitch(std::int64_t bytes);

}  // namespace tilecast::cpu
