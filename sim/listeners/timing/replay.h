// The discrete-event simulation that turns recordings into times.
#pragma once

#include <span>

#include "sim/listeners/timing/memory_system.h"

namespace tilecast_sim::timing {

/// Hears what each core does, pipe by pipe in the order of time.
class Observer {
 public:
  virtual ~Observer() = default;

  /// The scalar pipe's own time for a step, which the recording already knows.
  virtual void on_issue(std::size_t /*core*/, const Span& /*span*/) {}
  /// Time in which steps overlap counts for the earlier one.
  virtual void on_work(std::size_t /*core*/, Pipe /*pipe*/, const Span& /*span*/) {}
  /// A barrier and a meeting are waits whose two pipes are the same.
  virtual void on_stall(std::size_t /*core*/, const FlagWait& /*wait*/) {}
};

/// Gives the time at which each core in use ends. The memory must have begun the launch.
std::vector<double> replay(std::span<const Recording> blocks, int cores, const Costs& costs,
                           MemorySystem& memory, Observer& observer);

/// A launch that can be replayed many times, with its own blocks or with changed ones.
struct Rehearsal {
  std::span<const Recording> blocks;
  int cores;
  const Costs& costs;
  const MemorySystem& memory;  ///< As it was before the launch.

  /// Gives the time of the whole launch.
  double run(std::span<const Recording> these, Observer& observer) const;
};

}  // namespace tilecast_sim::timing
