#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "cpu/moves.h"
#include "cpu/scratch.h"
#include "cpu/tiling.h"

namespace tilecast::cpu {

/// The two loops of one call. `streaming` is null if the call does not stream.
struct Loops {
  std::shared_ptr<const Loop> cached;
  std::shared_ptr<const Loop> streaming;
};

/// Writes runs of dense outputs past the caches, which takes whole, aligned lines. Results that do
/// not make such lines as they come are staged in a small buffer first.
class Streamer {
 public:
  Streamer(const Pass& pass, const Tiling& tiling, const Loops& loops, Scratch& scratch);

  /// Leaves the block's addresses and sizes changed.
  void write(Block& block, bool starts_tile);

  /// Makes everything written visible to other threads.
  void finish();

 private:
  /// An ordinary store to a line would first fetch it, and stall everything behind it meanwhile. So
  /// when a run ends inside a line, that part waits here for the run that completes the line.
  struct Seam {
    std::array<std::byte, kLineBytes> line;
    std::byte* end;      ///< Where the last run ended.
    std::int64_t first;  ///< The bytes of the line before this one are someone else's.

    /// Puts what is waiting before a run that goes to `out`, and is staged at `staged`.
    void open(std::byte* staged, const std::byte* out);
    void flush() const;
  };

  bool are_aligned(const Block& block, std::int64_t elements) const;
  bool has_aligned_rows(const Block& block) const;
  std::int64_t rows_in_stage(std::int64_t count) const;
  void skip_elements(Block& block, std::int64_t count) const;
  void skip_rows(Block& block, std::int64_t rows) const;
  Seam* seams_of(std::int64_t strip) const { return seams_ + (strip & strip_mask_) * outputs_; }
  void write_row(Block& block);
  void stage(Block& block);
  void unstage(const std::byte* staged, std::int64_t bytes, std::byte* out, Seam& seam) const;

  const Moves& moves_;
  const Loop& cached_;
  const Loop& streaming_;
  bool rows_are_apart_;  ///< Each row of a block is then a strip of its own.
  int outputs_;
  int operands_;
  int narrowest_ = 0;  ///< The output with the most elements to a line.
  std::int64_t per_line_;
  std::int64_t long_row_;
  std::int64_t staged_count_;
  std::array<std::int64_t, kMostOperands> element_steps_;  ///< Within a row.
  std::array<std::byte*, kMostOutputs> stages_;
  /// A *strip* is the runs of a tile that follow each other in memory. The next tile carries on
  /// where each strip ended, so each has a seam for each output.
  Seam* seams_;
  std::int64_t strip_mask_;
  std::int64_t strip_ = 0;
  const std::byte* strip_end_ = nullptr;
};

}  // namespace tilecast::cpu
