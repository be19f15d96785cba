// Makes a changed recording from the steps of others.
#pragma once

#include <span>

#include "sim/listeners/timing/recording.h"

namespace tilecast_sim::timing {

/// A wait is left out unless its set has been copied before it, so the result can never hang.
class Rewriter {
 public:
  explicit Rewriter(const Recording& source) { read_from(source); }

  /// Later steps are from this recording, and wait for none of the earlier ones.
  void read_from(const Recording& source);

  /// The step is one of the source's, perhaps with other costs.
  void copy(Step step);
  /// The same, with other bytes for each of its transfers.
  void copy(Step step, const std::function<Bursts(const Bursts&)>& reshape);
  /// The steps are copies of one line and tensor. Makes as few calls of them as their bytes allow.
  void join_copies(std::span<const Step* const> steps);

  // New steps, which take the scalar pipe no time.
  void add_copy(const Transfer& transfer);
  void add_vector(float occupied, float trailing);
  std::uint32_t add_set(Pipe pipe);
  void add_wait(Pipe pipe, std::uint32_t signal);
  void add_barrier(Pipe pipe);
  void add_flag(Pipe from, Pipe to) { add_wait(to, add_set(from)); }

  Recording finish() { return std::move(result_); }

 private:
  const Recording* source_ = nullptr;
  std::vector<std::uint32_t> signals_;  ///< For each of the source's: the new one plus 1, or 0.
  Recording result_;
};

/// A key that is the same in each turn of a loop.
std::uint64_t call_of(const Recording& block, const Step& step);

/// With bursts that follow each other without a gap made one.
Bursts solid(const Bursts& bursts);

}  // namespace tilecast_sim::timing
