#include "cpu/streamer.h"

#include <algorithm>
#include <cstring>
#include <memory>

namespace tilecast::cpu {
namespace {

/// Memory is written only between stagings, so they are short.
constexpr std::int64_t kStagedBytes = kPageBytes - 2 * kLineBytes;
/// From here on, a row's whole lines are worth a call of their own.
constexpr std::int64_t kLongRowBytes = 4 << 10;
constexpr std::int64_t kMostSeams = 1024;

std::int64_t place_in_line(const std::byte* address) {
  return static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(address) % kLineBytes);
}

}  // namespace

Streamer::Streamer(const Pass& pass, const Tiling& tiling, const Loops& loops, Scratch& scratch)
    : moves_(moves()),
      cached_(*loops.cached),
      streaming_(*loops.streaming),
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
  const std::int64_t count = std::min(tiling.runs_per_tile, kMostSeams / outputs_) * outputs_;
  seams_ = {scratch.take<Seam>(count), static_cast<std::size_t>(count)};
  std::uninitialized_value_construct(seams_.begin(), seams_.end());
  strip_ = seams_.data();
}

void Streamer::write(Block& block, bool starts_tile) {
  const std::byte* out = block.streams[0].data;
  if (out != strip_end_) strip_ += outputs_;
  if (starts_tile || strip_ == seams_.data() + seams_.size()) strip_ = seams_.data();
  strip_end_ = out + block.count * block.rows * element_steps_[0];

  if ((block.count & (per_line_ - 1)) == 0 && are_aligned(block, 0)) {
    streaming_.run(block);
    return;
  }
  const std::int64_t count = block.count;
  const bool is_long = count >= std::min(long_row_, staged_count_);
  const std::int64_t at_once = is_long || block.rows == 1 ? 1 : staged_count_ / count;
  for (std::int64_t left = block.rows;; skip_rows(block, at_once)) {
    block.rows = std::min(left, at_once);
    if (is_long) {
      write_row(block);
    } else {
      stage(block);
    }
    left -= at_once;
    if (left <= 0) return;
  }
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

void Streamer::stage(Block& block) {
  std::array<std::byte*, kMostOutputs> outs;
  for (int output = 0; output < outputs_; ++output) {
    std::byte* out = outs[output] = block.streams[output].data;
    Seam& seam = strip_[output];
    if (seam.end == out) {
      std::memcpy(stages_[output], seam.line.data(), kLineBytes);
    } else {
      seam.flush();
      seam.first = place_in_line(out);
    }
    block.streams[output].data = stages_[output] + place_in_line(out);
  }
  cached_.run(block);
  for (int output = 0; output < outputs_; ++output) {
    block.streams[output].data = outs[output];
    unstage(output, outs[output], block.count * block.rows * element_steps_[output]);
  }
}

void Streamer::unstage(int output, std::byte* out, std::int64_t bytes) {
  Seam& seam = strip_[output];
  const std::byte* staged = stages_[output];
  const std::int64_t place = place_in_line(out);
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

void Streamer::Seam::flush() const {
  const std::int64_t waiting = place_in_line(end) - first;
  if (waiting > 0) std::memcpy(end - waiting, line.data() + first, waiting);
}

void Streamer::finish() {
  for (const Seam& seam : seams_) seam.flush();
  moves_.finish_streaming();
}

}  // namespace tilecast::cpu
