#include "cpu/worker.h"

#include <algorithm>

namespace tilecast::cpu {
namespace {

/// How far ahead inputs are prefetched: enough to cover the filling of a buffer between two runs.
constexpr std::int64_t kAhead = 2 << 10;
constexpr std::int64_t kMostRunsAhead = 6;

}  // namespace

Worker::Worker(const Call& call, const Tiling& tiling, const KernelSet& kernels)
    : call_(call),
      tiling_(tiling),
      runs_ahead_(std::min(1 + kAhead / (tiling.run() * size_of(call.dtype())), kMostRunsAhead)),
      sink_(call, tiling, scratch_) {
  starts_[0] = call.start(0);
  for (int operand = 1; operand < call.operand_count(); ++operand) {
    starts_[operand] = call.start(operand);
    if (tiling.access[operand] == Access::transposed) {
      panels_[operand].emplace(call, tiling, operand, scratch_);
    }
    const Feed& feed = feeds_[operand].emplace(call, tiling, operand, scratch_);
    job_.inputs.sources[operand - 1] = {nullptr, feed.stride(), feed.is_buffered() ? 0 : kAhead, 0};
  }
  complete_job(call, kernels, job_);
  job_.inputs.prefetches = tiling.prefetches;
  std::copy_n(tiling.extent.begin(), call.plan().rank, extents_.begin());
  make_odometers();
}

Offsets Worker::strides_along(int axis) const {
  Offsets strides{};
  for (int operand = 0; operand < call_.operand_count(); ++operand) {
    strides[operand] =
        call_.plan().axes[axis].stride[operand] * size_of(call_.stored_type(operand));
  }
  return strides;
}

/// The leading axis and the cut axis change places.
int Worker::wheel_of(int axis) const {
  if (axis == tiling_.leading_axis) return 0;
  return (axis == tiling_.cut ? tiling_.leading_axis : axis) - tiling_.cut;
}

void Worker::make_odometers() {
  const Plan& plan = call_.plan();
  for (int axis = tiling_.cut; axis < plan.rank; ++axis) {
    const int walked = tiling_.cut + wheel_of(axis);
    tiles_.add_wheel(plan.axes[walked].size, tiling_.extent[walked], strides_along(walked));
    if (axis != tiling_.cut && tiling_.extent[axis] == 1) continue;
    Offsets in_tile = strides_along(axis);
    for (int operand = 1; operand < call_.operand_count(); ++operand) {
      if (panels_[operand]) in_tile[operand] = panels_[operand]->stride(axis);
    }
    run_axes_[runs_.wheel_count()] = axis;
    runs_.add_wheel(tiling_.extent[axis], axis == tiling_.cut ? tiling_.run_rows : 1, in_tile);
  }
}

void Worker::compute(std::int64_t first, std::int64_t end) {
  tiles_.seek(first);
  const bool has_panel = std::any_of(panels_.begin(), panels_.end(),
                                     [](const auto& panel) { return panel.has_value(); });
  if (tiling_.runs_per_tile == 1 && !has_panel) {
    compute_plain_tiles(end - first);
    return;
  }
  for (std::int64_t tile = first; tile < end; ++tile) compute_tile();
}

/// Tiles of one run each. A run of cached data takes little longer than finding it, so this is
/// lean.
void Worker::compute_plain_tiles(std::int64_t tiles) {
  const int operands = call_.operand_count();
  const bool is_direct = sink_.is_direct();
  for (; tiles > 0; --tiles, tiles_.advance()) {
    const std::int64_t count = tiling_.row * tiles_.extent(0);
    const Offsets& offsets = tiles_.offsets();
    for (int operand = 1; operand < operands; ++operand) {
      job_.inputs.sources[operand - 1].data =
          feeds_[operand]->fetch(starts_[operand] + offsets[operand], count);
    }
    auto* out = const_cast<std::byte*>(starts_[0] + offsets[0]);
    if (is_direct) {
      write_cached(job_, count, out);
    } else {
      sink_.write(job_, count, out, 0);
    }
  }
}

/// Fits `runs_` to the current tile and loads its panels. Gives the address of its first run.
Worker::Addresses Worker::enter_tile() {
  for (int wheel = 0; wheel < runs_.wheel_count(); ++wheel) {
    const int axis = run_axes_[wheel];
    extents_[axis] = tiles_.extent(wheel_of(axis));
    runs_.resize(wheel, extents_[axis]);
  }
  Addresses corner{};
  for (int operand = 0; operand < call_.operand_count(); ++operand) {
    corner[operand] = starts_[operand] + tiles_.offsets()[operand];
    if (panels_[operand]) {
      panels_[operand]->fill(corner[operand], extents_);
      feeds_[operand]->forget();
      corner[operand] = panels_[operand]->data();
    }
  }
  return corner;
}

/// A tile of short runs is much quicker in one kernel call, if they are the rows of a matrix, need
/// no buffers, and make whole lines of a streamed output. False if they do not.
bool Worker::stream_as_rows(const Addresses& corner) {
  if (runs_.wheel_count() != 2 || extents_[tiling_.cut] > tiling_.run_rows ||
      !sink_.streams_directly())
    return false;
  const Offsets& steps = runs_.strides(1);
  const std::int64_t count = tiling_.row * runs_.extent(0);
  const std::int64_t bytes = count << job_.size_class;
  if ((reinterpret_cast<std::uintptr_t>(corner[0]) | steps[0] | bytes) % kLineBytes != 0)
    return false;
  KernelInputs inputs = job_.inputs;
  for (int operand = 1; operand < call_.operand_count(); ++operand) {
    Feed& feed = *feeds_[operand];
    if (feed.is_buffered() && steps[operand] != 0) return false;
    inputs.sources[operand - 1] = {feed.fetch(corner[operand], count), feed.stride(),
                                   steps[operand] * runs_ahead_, steps[operand]};
  }
  inputs.rows = extents_[run_axes_[1]];
  inputs.output_row_step = steps[0];
  job_.kernel.streaming(inputs, 0, bytes / kLineBytes, const_cast<std::byte*>(corner[0]));
  return true;
}

void Worker::compute_tile() {
  const Addresses corner = enter_tile();
  tiles_.advance();
  if (runs_ahead_ > 1 && stream_as_rows(corner)) return;
  Addresses at = corner;
  bool more = true;
  for (std::int64_t run = 0; more; ++run) {
    const std::int64_t count = tiling_.row * runs_.extent(0);
    more = runs_.advance();
    // The hardware cannot foresee the jump to the next run, so this run prefetches a later one.
    Addresses next{};
    for (int operand = 0; operand < call_.operand_count(); ++operand) {
      next[operand] = more || panels_[operand] ? corner[operand] + runs_.offsets()[operand]
                                               : starts_[operand] + tiles_.offsets()[operand];
      if (operand > 0 && !feeds_[operand]->is_buffered()) {
        job_.inputs.sources[operand - 1].ahead =
            (next[operand] - at[operand]) * (more ? runs_ahead_ : 1);
      }
    }
    compute_run(at, count, run);
    at = next;
  }
}

void Worker::compute_run(const Addresses& at, std::int64_t count, std::int64_t run) {
  for (int operand = 1; operand < call_.operand_count(); ++operand) {
    job_.inputs.sources[operand - 1].data = feeds_[operand]->fetch(at[operand], count);
  }
  sink_.write(job_, count, const_cast<std::byte*>(at[0]), run);
}

}  // namespace tilecast::cpu
