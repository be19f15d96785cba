#include "cpu/streamer.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>
#include <utility>

namespace tilecast::cpu {
namespace {

/// With a line to spare at each end, a stage lies within one page.
constexpr std::int64_t kStagedBytes = kPageBytes - 2 * kLineBytes;
/// From here on, a row's whole lines are worth a call of their own.
constexpr std::int64_t kLongRowBytes = 3 << 10;
/// Between staged rows that are apart: one for each end, and one to keep their places in a line.
constexpr std::int64_t kGapLines = 3;
constexpr std::int64_t kMostSeams = 1024;

std::int64_t place_in_line(const std::byte* address) {
  return static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(address) % kLineBytes);
}

}  // namespace

Streamer::Streamer(const Pass& pass, const Tiling& tiling, const Loops& loops, Scratch& scratch)
    : moves_(moves()),
      cached_(*loops.cached),
      streaming_(*loops.streaming),
      rows_are_apart_(tiling.stack > 1),
      outputs_(pass.output_count()),
      operands_(pass.operand_count()) {
  for (int operand = 0; operand < operands_; ++operand) {
    const bool is_held = tiling.routes[operand].access == Access::held;
    element_steps_[operand] = is_held ? 0 : pass.element_bytes(operand);
  }
  std::int64_t widest = 1;
  for (int output = 0; output < outputs_; ++output) {
    if (element_steps_[output] < element_steps_[narrowest_]) narrowest_ = output;
    widest = std::max(widest, element_steps_[output]);
  }
  per_line_ = kLineBytes / element_steps_[narrowest_];
  long_row_ = kLongRowBytes / widest;
  staged_count_ = kStagedBytes / widest;
  for (int output = 0; output < outputs_; ++output) {
    stages_[output] = scratch.take(kStagedBytes + 2 * kLineBytes);
  }
  const auto strips =
      std::bit_ceil<std::uint64_t>(std::min(tiling.runs_per_tile, kMostSeams / outputs_));
  strip_mask_ = static_cast<std::int64_t>(strips) - 1;
  seams_ = scratch.take<Seam>((strip_mask_ + 1) * outputs_);
  std::uninitialized_value_construct_n(seams_, (strip_mask_ + 1) * outputs_);
}

void Streamer::write(Block& block, bool starts_tile) {
  const std::byte* out = block.streams[0].data;
  if (starts_tile) {
    strip_ = 0;
  } else if (!rows_are_apart_ && out != strip_end_) {
    ++strip_;
  }
  strip_end_ = out + block.count * block.rows * element_steps_[0];
  if (has_aligned_rows(block)) {
    streaming_.run(block);
    strip_ += rows_are_apart_ ? block.rows : 0;
    return;
  }
  const bool is_long = block.count >= long_row_;
  const std::int64_t at_once = is_long || block.rows == 1 ? 1 : rows_in_stage(block.count);
  for (std::int64_t left = block.rows;; skip_rows(block, at_once)) {
    block.rows = std::min(left, at_once);
    if (is_long) {
      write_row(block);
    } else {
      stage(block);
    }
    strip_ += rows_are_apart_ ? block.rows : 0;
    left -= at_once;
    if (left <= 0) return;
  }
}

std::int64_t Streamer::rows_in_stage(std::int64_t count) const {
  if (!rows_are_apart_) return staged_count_ / count;
  return std::clamp<std::int64_t>(staged_count_ / (count + kGapLines * per_line_), 1,
                                  strip_mask_ + 1);
}

bool Streamer::has_aligned_rows(const Block& block) const {
  std::int64_t steps = 0;
  for (int output = 0; rows_are_apart_ && output < outputs_; ++output) {
    steps |= block.streams[output].row_step;
  }
  return (block.count & (per_line_ - 1)) == 0 && steps % kLineBytes == 0 && are_aligned(block, 0);
}

/// Whether every output is at the start of a line after so many elements.
bool Streamer::are_aligned(const Block& block, std::int64_t elements) const {
  std::int64_t places = 0;
  for (int output = 0; output < outputs_; ++output) {
    places |= place_in_line(block.streams[output].data) + elements * element_steps_[output];
  }
  return (places & (kLineBytes - 1)) == 0;
}

void Streamer::skip_elements(Block& block, std::int64_t count) const {
  for (int operand = 0; operand < operands_; ++operand) {
    block.streams[operand].data += count * element_steps_[operand];
  }
}

void Streamer::skip_rows(Block& block, std::int64_t rows) const {
  for (int operand = 0; operand < operands_; ++operand) {
    block.streams[operand].data += rows * block.streams[operand].row_step;
  }
}

/// Streams the row's whole lines straight from the loop, if all outputs agree on where they start.
void Streamer::write_row(Block& block) {
  const std::int64_t count = block.count;
  const std::int64_t place = place_in_line(block.streams[narrowest_].data);
  const std::int64_t head = (-place & (kLineBytes - 1)) >> size_class(element_steps_[narrowest_]);
  const bool agree = are_aligned(block, head);
  for (std::int64_t done = 0; done < count; done += block.count) {
    const std::int64_t left = count - done;
    if (agree && done == head && left >= per_line_) {
      block.count = left & -per_line_;
      streaming_.run(block);
    } else {
      block.count = std::min(left, agree && done < head ? head : staged_count_);
      stage(block);
    }
    skip_elements(block, block.count);
  }
  skip_elements(block, -count);
  block.count = count;
}

/// Each result has the same place in a line of the stage as it will have in memory.
void Streamer::stage(Block& block) {
  const std::int64_t strips = rows_are_apart_ ? block.rows : 1;
  const std::int64_t count = rows_are_apart_ ? block.count : block.count * block.rows;
  std::array<Stream, kMostOutputs> outs;
  for (int output = 0; output < outputs_; ++output) {
    Stream& staged = block.streams[output];
    const Stream& out = outs[output] = staged;
    staged.data = stages_[output] + place_in_line(out.data);
    if (rows_are_apart_) {
      const std::int64_t least = count * element_steps_[output] + 2 * kLineBytes;
      staged.row_step = least + ((out.row_step - least) & (kLineBytes - 1));
    }
    for (std::int64_t i = 0; i < strips; ++i) {
      seams_of(strip_ + i)[output].open(staged.data + i * staged.row_step,
                                        out.data + i * out.row_step);
    }
  }
  cached_.run(block);
  for (int output = 0; output < outputs_; ++output) {
    const Stream staged = std::exchange(block.streams[output], outs[output]);
    for (std::int64_t i = 0; i < strips; ++i) {
      unstage(staged.data + i * staged.row_step, count * element_steps_[output],
              outs[output].data + i * outs[output].row_step, seams_of(strip_ + i)[output]);
    }
  }
}

void Streamer::unstage(const std::byte* staged, std::int64_t bytes, std::byte* out,
                       Seam& seam) const {
  const std::int64_t place = place_in_line(out);
  staged -= place;
  const std::int64_t lines = (place + bytes) / kLineBytes;
  std::int64_t done = 0;
  if (lines > 0 && seam.first != 0) {
    std::memcpy(out + (seam.first - place), staged + seam.first, kLineBytes - seam.first);
    seam.first = 0;
    done = 1;
  }
  if (lines > done) {
    moves_.stream(staged + done * kLineBytes, lines - done, out + (done * kLineBytes - place));
  }
  std::memcpy(seam.line.data(), staged + lines * kLineBytes, kLineBytes);
  seam.end = out + bytes;
}

void Streamer::Seam::open(std::byte* staged, const std::byte* out) {
  if (end == out) {
    std::memcpy(staged - place_in_line(out), line.data(), kLineBytes);
  } else {
    flush();
    first = place_in_line(out);
  }
}

void Streamer::Seam::flush() const {
  const std::int64_t waiting = place_in_line(end) - first;
  if (waiting > 0) std::memcpy(end - waiting, line.data() + first, waiting);
}

void Streamer::finish() {
  std::for_each_n(seams_, (strip_mask_ + 1) * outputs_, [](const Seam& seam) { seam.flush(); });
  moves_.finish_streaming();
}

}  // namespace tilecast::cpu
