#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "cpu/replay.h"
#include "cpu/scratch.h"
#include "cpu/streamer.h"

namespace tilecast::cpu {

/// Runs the loop so that its results reach the outputs: through the cache or past it, and by way of
/// a buffer for an output whose rows are not dense.
class Sink {
 public:
  Sink(const Pass& pass, const Tiling& tiling, const Loops& loops, Scratch& scratch);

  /// The block has the outputs' own addresses, and is left changed.
  void write(Block& block, bool starts_tile) {
    if (streamer_) {
      streamer_->write(block, starts_tile);
    } else if (scatters_.empty()) {
      cached_.run(block);
    } else {
      scatter(block);
    }
  }

  /// Makes everything written visible to other threads.
  void finish() {
    if (streamer_) streamer_->finish();
  }

 private:
  struct Scatter {
    int output;
    int element_bytes;
    std::byte* buffer;
    Replay replay;
  };

  void scatter(Block& block) const;

  const Loop& cached_;
  std::optional<Streamer> streamer_;
  std::span<Scatter> scatters_;
};

}  // namespace tilecast::cpu
