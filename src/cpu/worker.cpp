#include "cpu/worker.h"

#include <algorithm>

namespace tilecast::cpu {
namespace {

/// How far ahead a loop prefetches: enough to cover the filling of a buffer between two runs.
constexpr std::int64_t kAhead = 2 << 10;
constexpr std::int64_t kMostRunsAhead = 6;

}  // namespace

Worker::Worker(const Job& job, const Tiling& tiling, const Loops& loops)
    : pass_(job.pass),
      tiling_(tiling),
      operands_(pass_.operand_count()),
      runs_ahead_(
          std::min(1 + kAhead / (tiling.stack * tiling.run.count() * pass_.element_bytes(0)),
                   kMostRunsAhead)),
      sink_(pass_, tiling, loops, scratch_),
      tiles_(operands_),
      runs_(operands_) {
  block_.uniforms = job.uniforms;
  for (int operand = 0; operand < operands_; ++operand) make_chain(operand);
  std::copy_n(tiling.extent.begin(), pass_.rank(), extents_.begin());
  make_odometers();
}

void Worker::make_chain(int operand) {
  const Route& route = tiling_.routes[operand];
  Chain& chain = chains_[operand] = {pass_.start(operand), nullptr, nullptr, 0, nullptr, nullptr};
  Stream& stream =
      block_.streams[operand] = {nullptr, pass_.step(tiling_.run.cut, operand), kAhead};
  if (operand < pass_.output_count()) return;
  if (route.has_panel) {
    chain.panel = scratch_.make<Panel>(pass_, tiling_, operand, scratch_);
    stream.row_step = chain.panel->steps()[tiling_.run.cut];
  }
  if (route.prefetch == Prefetch::next_tile) {
    chain.lookahead = scratch_.make<Lookahead>(pass_, tiling_, operand, scratch_);
    // Memory must have work while a panel is filled too, so most of the tile is left for then.
    const std::int64_t lines = chain.lookahead->lines() / (route.has_panel ? 4 : 1);
    chain.lines_per_run = divide_up(lines, tiling_.runs_per_tile);
  }
  if (route.access == Access::gathered) {
    const Extent memory = route.has_panel ? chain.panel->memory() : make_room_around(operand);
    chain.feed = scratch_.make<Feed>(
        tiling_, route.has_panel ? chain.panel->steps() : steps_of(pass_, operand),
        pass_.element_bytes(operand), memory, route.kept_runs, scratch_);
    stream.row_step = chain.feed->row_step();
  }
}

/// Moves are slow at the very end of an input, and a small one is all end. So that is read from a
/// padded copy. Gives the memory that may be read.
Extent Worker::make_room_around(int input) {
  constexpr std::int64_t kSmallBytes = 1 << 10;
  const Extent extent = extent_of(pass_, input);
  const std::int64_t bytes = extent.end - extent.begin;
  if (bytes > kSmallBytes) return extent;
  std::byte* copy = scratch_.take(bytes + kMoveBytes);
  std::copy(extent.begin, extent.end, copy);
  chains_[input].start = copy + (pass_.start(input) - extent.begin);
  return {copy, copy + bytes + kMoveBytes};
}

void Worker::make_odometers() {
  const int cut = tiling_.run.cut;
  for (int axis = cut; axis < pass_.rank(); ++axis) {
    auto* in_memory = scratch_.take<std::int64_t>(std::int64_t{2} * operands_);
    std::int64_t* in_tile = in_memory + operands_;
    for (int operand = 0; operand < operands_; ++operand) {
      const Panel* panel = chains_[operand].panel;
      in_memory[operand] = pass_.step(axis, operand);
      in_tile[operand] = panel != nullptr ? panel->steps()[axis] : in_memory[operand];
    }
    tiles_.add_wheel(pass_.size(axis), tiling_.extent[axis], in_memory);
    if (axis != cut && tiling_.extent[axis] == 1) continue;
    const bool stacks = runs_.wheel_count() == 1 && tiling_.stack > 1;
    for (int operand = 0; stacks && operand < operands_; ++operand) {
      block_.streams[operand].row_step = in_tile[operand];
    }
    run_axes_[runs_.wheel_count()] = axis;
    runs_.add_wheel(tiling_.extent[axis],
                    axis == cut ? tiling_.run.steps : (stacks ? tiling_.stack : 1), in_tile);
  }
}

void Worker::compute(std::int64_t first, std::int64_t end) {
  tiles_.seek(first);
  for (std::int64_t tile = first; tile < end; ++tile) {
    enter_tile();
    compute_tile();
  }
}

/// Fits `runs_` to the current tile and loads its panels. `tiles_` moves on to the next.
void Worker::enter_tile() {
  for (int wheel = 0; wheel < runs_.wheel_count(); ++wheel) {
    const int axis = run_axes_[wheel];
    extents_[axis] = tiles_.extent(axis - tiling_.run.cut);
    runs_.resize(wheel, extents_[axis]);
  }
  for (int operand = 0; operand < operands_; ++operand) {
    chains_[operand].corner = chains_[operand].start + tiles_.offset(operand);
  }
  tiles_.advance();
  for (int operand = pass_.output_count(); operand < operands_; ++operand) {
    Chain& chain = chains_[operand];
    if (chain.lookahead != nullptr) chain.lookahead->aim(chain.start + tiles_.offset(operand));
    if (chain.panel == nullptr) continue;
    const bool is_new = chain.panel->fill(chain.corner, extents_);
    if (is_new && chain.feed != nullptr) chain.feed->forget();
    chain.corner = chain.panel->memory().begin;
  }
}

void Worker::compute_tile() {
  if (tiling_.runs_per_tile == 1) {
    for (int operand = 0; operand < operands_; ++operand) {
      block_.streams[operand].data = const_cast<std::byte*>(chains_[operand].corner);
    }
    compute_run(extents_[tiling_.run.cut], 1, true);
    return;
  }
  for (bool more = true, is_first = true; more; is_first = false) {
    const std::int64_t steps = runs_.extent(0);
    const std::int64_t stacked = tiling_.stack > 1 ? runs_.extent(1) : 1;
    for (int operand = 0; operand < operands_; ++operand) {
      block_.streams[operand].data =
          const_cast<std::byte*>(chains_[operand].corner) + runs_.offset(operand);
    }
    more = runs_.advance();
    // The hardware cannot foresee the jump to the next run, so this run prefetches a later one.
    for (int operand = pass_.output_count(); operand < operands_; ++operand) {
      if (tiling_.routes[operand].prefetch != Prefetch::in_loop) continue;
      const Chain& chain = chains_[operand];
      Stream& stream = block_.streams[operand];
      stream.ahead = more ? (chain.corner + runs_.offset(operand) - stream.data) * runs_ahead_
                          : chain.start + tiles_.offset(operand) - stream.data;
    }
    compute_run(steps, stacked, is_first);
  }
}

void Worker::compute_run(std::int64_t steps, std::int64_t stacked, bool starts_tile) {
  for (int operand = pass_.output_count(); operand < operands_; ++operand) {
    const Chain& chain = chains_[operand];
    if (chain.lookahead != nullptr) chain.lookahead->advance(stacked * chain.lines_per_run);
    std::byte*& data = block_.streams[operand].data;
    if (chain.feed != nullptr) data = chain.feed->fetch(data, steps);
  }
  const RunShape& run = tiling_.run;
  block_.count = run.by_rows ? run.inner : run.inner * steps;
  block_.rows = run.by_rows ? steps : stacked;
  sink_.write(block_, starts_tile);
}

}  // namespace tilecast::cpu
