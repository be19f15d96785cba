// Happens-before among the pipes of one core, by vector clocks.
//
// This belongs to the machine rather than to a check because the compiler's auto-sync depends on
// it, and that changes both what is a race and how long a kernel takes.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>

#include "sim/arch/chip.h"
#include "sim/device/machine/events.h"

namespace tilecast_sim {

class PipeOrder {
 public:
  /// For each pipe, the last of its periods that is known to be over. A period ends when the pipe
  /// signals.
  using Clock = std::array<std::uint64_t, kPipes>;

  struct Stamp {
    std::uint64_t period;
    const char* name;
    Site site;
    bool through_pointer;

    bool operator==(const Stamp&) const = default;
  };

  /// What a flag raised by `pipe` now will promise.
  Clock signal(Pipe pipe);
  void receive(Pipe pipe, const Clock& promise);
  void order(Route route) { receive(route.to, signal(route.from)); }

  std::uint64_t period(Pipe pipe) const { return periods_[index_of(pipe)]; }

  /// False if `later` has waited for every access that `earlier` has made.
  bool may_be_busy(Pipe earlier, Pipe later) const {
    return latest_[index_of(earlier)] > known_[index_of(later)][index_of(earlier)];
  }

  /// An access by `earlier` that the instruction's `access` conflicts with and is not ordered
  /// after.
  std::optional<Hazard> find_hazard(const Instruction& instruction, const Access& access,
                                    Pipe earlier);

  void record(const Instruction& instruction, const Access& access);

  /// A DMA write into `bytes` of the allocation that the scalar pipe has not waited for.
  std::optional<RangeMap<Stamp>::Entry> pending_store(const Allocation& allocation, Range bytes);

 private:
  struct Trail {
    LazyRangeMap<Stamp> stamps;
    LazyRangeMap<Stamp> older;   ///< In GM: the generation before `stamps`.
    std::uint32_t accesses = 0;  ///< In that of `stamps`.
    Range hull;  ///< Streaming through GM never looks back, and so leaves the stamps unsorted.
    std::uint64_t latest = 0;
    bool only_atomic = true;
  };

  /// One memory's latest accesses: for each pipe, the reads and then the writes.
  struct History {
    const Allocation* allocation = nullptr;
    std::array<std::array<Trail, 2>, kPipes> trails;
  };

  History& history_of(const Allocation* allocation);
  std::optional<RangeMap<Stamp>::Entry> find_pending(const Trail& trail, Range bytes,
                                                     std::uint64_t over) const;

  Clock periods_ = {1, 1, 1, 1};
  Clock latest_{};  ///< The period of each pipe's last access.
  std::array<Clock, kPipes> known_{};
  History ub_;
  std::deque<History> gm_;
};

}  // namespace tilecast_sim
