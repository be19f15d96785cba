#include "sim/device/machine/pipe_order.h"

namespace tilecast_sim {

PipeOrder::Clock PipeOrder::signal(Pipe pipe) {
  Clock promise = known_[index_of(pipe)];
  promise[index_of(pipe)] = periods_[index_of(pipe)]++;
  return promise;
}

void PipeOrder::receive(Pipe pipe, const Clock& promise) {
  for (std::size_t waiter = 0; waiter < kPipes; ++waiter) {
    // The scalar pipe issues everything, so what it waits for, all later instructions wait for.
    if (waiter != index_of(pipe) && pipe != Pipe::scalar) continue;
    for (std::size_t i = 0; i < kPipes; ++i)
      known_[waiter][i] = std::max(known_[waiter][i], promise[i]);
  }
}

PipeOrder::History& PipeOrder::history_of(const Allocation* allocation) {
  if (allocation == nullptr) return ub_;
  for (History& history : gm_) {
    if (history.allocation == allocation) return history;
  }
  gm_.emplace_back().allocation = allocation;
  return gm_.back();
}

std::optional<RangeMap<PipeOrder::Stamp>::Entry> PipeOrder::find_pending(const Trail& trail,
                                                                         Range bytes,
                                                                         std::uint64_t over) const {
  std::optional<RangeMap<Stamp>::Entry> found;
  if (trail.latest <= over || !trail.hull.meets(bytes)) return found;
  const auto look = [&](Range part, const Stamp& stamp) {
    if (!found && stamp.period > over) found = {part, stamp};
  };
  trail.stamps.settled().for_each(bytes, look);
  if (!found) trail.older.settled().for_each(bytes, look);
  return found;
}

std::optional<Hazard> PipeOrder::find_hazard(const Instruction& instruction, const Access& access,
                                             Pipe earlier) {
  const std::uint64_t over = known_[index_of(instruction.pipe)][index_of(earlier)];
  const History& history = history_of(access.allocation);
  std::optional<Hazard> hazard;
  for (const bool earlier_writes : {true, false}) {
    if (!earlier_writes && !access.writes()) break;
    const Trail& trail = history.trails[index_of(earlier)][earlier_writes ? 1 : 0];
    if (trail.latest <= over || !trail.hull.meets(access.hull)) continue;
    if (trail.only_atomic && access.mode == Mode::atomic) continue;
    access.for_each_range([&](Range range) {
      if (hazard) return;
      if (const auto found = find_pending(trail, range, over)) {
        hazard = {
            &instruction,   &access,           found->range,      earlier,
            earlier_writes, found->value.name, found->value.site, found->value.through_pointer};
      }
    });
  }
  return hazard;
}

void PipeOrder::record(const Instruction& instruction, const Access& access) {
  const std::size_t pipe = index_of(instruction.pipe);
  Trail& trail = history_of(access.allocation).trails[pipe][access.writes() ? 1 : 0];
  if (trail.latest <= known_[pipe][pipe]) trail.only_atomic = true;
  trail.only_atomic = trail.only_atomic && access.mode == Mode::atomic;
  trail.latest = latest_[pipe] = periods_[pipe];
  trail.hull = trail.hull | access.hull;
  const Stamp stamp = {trail.latest, instruction.name_for(access), instruction.site_for(access),
                       instruction.through_pointer};
  // A pipe's queue is far shorter than this, so a copy with so many behind it is over.
  constexpr std::uint32_t kGeneration = 4096;
  if (access.space == Space::gm && ++trail.accesses == kGeneration) {
    trail.older = std::exchange(trail.stamps, {});
    trail.accesses = 0;
  }
  for (const Bursts& bursts : access.bursts) {
    if (access.space == Space::gm) {
      trail.stamps.defer(bursts, access.allowed, stamp);
    } else {
      bursts.for_each(access.allowed,
                      [&](Range range) { trail.stamps.settled().assign(range, stamp); });
    }
  }
}

std::optional<RangeMap<PipeOrder::Stamp>::Entry> PipeOrder::pending_store(
    const Allocation& allocation, Range bytes) {
  return find_pending(history_of(&allocation).trails[index_of(Pipe::mte3)][1], bytes,
                      known_[index_of(Pipe::scalar)][index_of(Pipe::mte3)]);
}

}  // namespace tilecast_sim
