#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "cpu/convert.h"
#include "cpu/line_writer.h"
#include "cpu/run_layout.h"
#include "cpu/scratch.h"

namespace tilecast::cpu {

/// Takes runs of results from the kernel to the output: straight there if it is dense and has their
/// type, else by way of a buffer.
class Sink {
 public:
  Sink(const Call& call, const Tiling& tiling, Scratch& scratch);

  /// `run` is the run's number within its tile.
  void write(const Job& job, std::int64_t count, std::byte* out, std::int64_t run);

  /// Whether `write` is just `write_cached`.
  bool is_direct() const { return results_ == nullptr && streamers_.empty(); }

  /// Whether results go straight from the kernel to memory, past the caches.
  bool streams_directly() const { return results_ == nullptr && !streamers_.empty(); }

  /// Makes everything written visible to other threads.
  void finish();

 private:
  void write_dense(const Job& job, std::int64_t count, std::byte* out, std::int64_t run);
  void scatter(int level, const std::byte* from, std::byte* to) const;

  const Moves& moves_;
  int stored_bytes_;
  Convert convert_;
  std::optional<RunLayout> scattered_;
  std::byte* results_ = nullptr;
  std::byte* converted_ = nullptr;
  Job copy_;  ///< From `converted_` to a dense output.
  /// One for each run of a tile, since the next tile carries on where each of them ended. There are
  /// none unless the output is streamed.
  std::span<LineStreamer> streamers_;
};

}  // namespace tilecast::cpu
