// Decides which launches are worth the replays that advice and a timeline take.
#pragma once

#include <array>
#include <map>
#include <span>

#include "sim/listeners/timing/memory_system.h"

namespace tilecast_sim::timing {

/// A program may repeat a launch thousands of times. The first finds L2 cold and the second warm,
/// and the rest get the advice of the second. Once the timelines have half a million spans, only a
/// launch that is the slowest so far from its line gets another.
class Analyst {
 public:
  /// Fills in a profile that has only its heading and its roofline.
  void complete(Detail detail, std::span<Recording> blocks, int cores, const Costs& costs,
                MemorySystem& memory, Profile& profile);

 private:
  /// A hash of the kernel and its line; then the launch's blocks, steps and bytes.
  using Likeness = std::array<std::uint64_t, 5>;

  struct Precedent {
    int launches = 0;
    std::vector<Advice> advice;
  };

  std::map<Likeness, Precedent> precedents_;
  std::map<std::uint64_t, double> slowest_us_;  ///< By that hash, of the launches with a timeline.
  std::size_t spans_ = 0;
};

}  // namespace tilecast_sim::timing
