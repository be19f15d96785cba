// Computes a step at its own shape: `rsqrt(var + eps)` once for each channel, not for each element.
#pragma once

#include <cstdint>
#include <vector>

#include "cpu/kernel.h"

namespace tilecast::cpu {

/// A step whose inputs are all broadcast along some axes.
struct SmallStep {
  int step;
  std::uint64_t axes;  ///< A bit for each axis of the plan along which its value changes.
  std::int64_t count;  ///< How many values it has.
};

/// A quick test that spares most calls the search.
inline bool may_have_small_steps(const Job& job) {
  constexpr std::int64_t kLeastWork = 1 << 17;
  return job.pass.rank() > 1 && job.pass.count() >= kLeastWork / (job.kernel.cost() + 1);
}

/// Those that are worth a pass of their own, and that larger steps or the outputs use.
std::vector<SmallStep> find_small_steps(const Job& job);

/// Runs the job, with its small steps first. False, with nothing done, if it has none.
bool run_at_own_shapes(const Job& job);

}  // namespace tilecast::cpu
