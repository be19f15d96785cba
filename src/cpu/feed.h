#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "cpu/replay.h"
#include "cpu/scratch.h"
#include "cpu/tiling.h"

namespace tilecast::cpu {

/// Hands a gathered input to the loop, run after run. What it has packed stays in a buffer for a
/// while, in case another run asks for the same elements.
class Feed {
 public:
  /// `steps` are the input's strides in bytes, within `memory`.
  Feed(const Tiling& tiling, const Extents& steps, int element_bytes, Extent memory, int kept_runs,
       Scratch& scratch);

  /// From one step along the cut axis to the next, in a buffer. A row that repeats is packed once.
  std::int64_t row_step() const { return row_step_; }

  /// The run that starts at `from` and takes `steps` along the cut axis.
  std::byte* fetch(const std::byte* from, std::int64_t steps) {
    const std::int64_t bytes = row_step_ == 0 ? row_bytes_ : steps * row_step_;
    const Buffer& latest = buffers_[latest_];
    return latest.from == from && latest.bytes >= bytes ? latest.data : fetch_other(from, bytes);
  }

  /// For when the memory that runs come from has changed.
  void forget() {
    for (Buffer& buffer : buffers_) buffer.from = nullptr;
  }

 private:
  struct Buffer {
    std::byte* data;
    const std::byte* from;  ///< The run that it holds.
    std::int64_t bytes;
  };

  std::byte* fetch_other(const std::byte* from, std::int64_t bytes);

  std::int64_t row_bytes_;
  std::int64_t row_step_;
  Replay replay_;
  std::span<Buffer> buffers_;
  std::size_t latest_ = 0;
  std::size_t oldest_ = 0;
};

/// The first `axes` axes of a run, for an operand with these strides in bytes.
std::span<const Level> run_levels(const Tiling& tiling, const Extents& steps, int axes,
                                  Scratch& scratch);

/// The operand's strides in bytes.
Extents steps_of(const Pass& pass, int operand);

}  // namespace tilecast::cpu
