#include "cpu/feed.h"

namespace tilecast::cpu {

Feed::Feed(const Tiling& tiling, const Extents& steps, int element_bytes, Extent memory,
           int kept_runs, Scratch& scratch)
    : row_bytes_(tiling.run.inner * element_bytes),
      row_step_(tiling.run.by_rows && steps[tiling.run.cut] == 0 ? 0 : row_bytes_),
      replay_(run_levels(tiling, steps, tiling.run.cut + (row_step_ == 0 ? 0 : 1), scratch),
              element_bytes, &memory, scratch),
      buffers_(scratch.take<Buffer>(kept_runs), kept_runs) {
  const std::int64_t bytes = row_step_ == 0 ? row_bytes_ : tiling.run.steps * row_bytes_;
  for (Buffer& buffer : buffers_) buffer = {scratch.take(bytes + kMoveBytes), nullptr, 0};
}

// Kept runs come back in the order in which they were packed, so the search is short.
std::byte* Feed::fetch_other(const std::byte* from, std::int64_t bytes) {
  const auto after = [this](std::size_t i) { return i + 1 == buffers_.size() ? 0 : i + 1; };
  for (std::size_t i = after(latest_); i != latest_; i = after(i)) {
    if (buffers_[i].from == from && buffers_[i].bytes >= bytes) return buffers_[latest_ = i].data;
  }
  latest_ = oldest_;
  oldest_ = after(oldest_);
  Buffer& buffer = buffers_[latest_];
  buffer.from = from;
  buffer.bytes = bytes;
  replay_.pack(from, bytes, buffer.data);
  return buffer.data;
}

std::span<const Level> run_levels(const Tiling& tiling, const Extents& steps, int axes,
                                  Scratch& scratch) {
  auto* levels = scratch.take<Level>(axes);
  for (int axis = 0; axis < axes; ++axis) {
    levels[axis] = {axis == tiling.run.cut ? tiling.run.steps : tiling.extent[axis], steps[axis]};
  }
  return {levels, static_cast<std::size_t>(axes)};
}

Extents steps_of(const Pass& pass, int operand) {
  Extents steps;
  for (int axis = 0; axis < pass.rank(); ++axis) steps[axis] = pass.step(axis, operand);
  return steps;
}

}  // namespace tilecast::cpu
