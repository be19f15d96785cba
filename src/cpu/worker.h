#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "cpu/feed.h"
#include "cpu/odometer.h"
#include "cpu/panel.h"
#include "cpu/sink.h"

namespace tilecast::cpu {

/// One thread's part in a call: it walks tiles, and the runs in each.
class Worker {
 public:
  Worker(const Call& call, const Tiling& tiling, const KernelSet& kernels);

  /// Computes the tiles numbered from `first` up to `end`.
  void compute(std::int64_t first, std::int64_t end);

  /// Makes the results visible to other threads.
  void finish() { sink_.finish(); }

 private:
  using Addresses = std::array<const std::byte*, kMaxOperands>;

  Offsets strides_along(int axis) const;
  int wheel_of(int axis) const;
  void make_odometers();
  Addresses enter_tile();
  void compute_plain_tiles(std::int64_t tiles);
  bool stream_as_rows(const Addresses& corner);
  void compute_tile();
  void compute_run(const Addresses& at, std::int64_t count, std::int64_t run);

  const Call& call_;
  const Tiling& tiling_;
  std::int64_t runs_ahead_;  ///< A short run is over before memory could deliver the next.
  Scratch scratch_;
  Sink sink_;
  std::array<std::optional<Feed>, kMaxOperands> feeds_;
  std::array<std::optional<Panel>, kMaxOperands> panels_;
  Job job_;
  Addresses starts_{};
  Odometer tiles_;  ///< Has a wheel for the cut axis and each one outside it.
  Odometer runs_;   ///< Has a wheel for the cut axis and each other one that tiles span.
  std::array<int, kMaxAxes> run_axes_;  ///< The axis of each wheel of `runs_`.
  Extents extents_;                     ///< The current tile's.
};

}  // namespace tilecast::cpu
