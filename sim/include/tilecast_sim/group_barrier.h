// A barrier between two groups of vector cores: one arrives, and the other waits for it.
#pragma once

#include "tilecast_sim/base.h"

namespace tilecast_sim {

struct Groups {
  uint64_t workspace;
  uint32_t arrivers;
  uint32_t waiters;
};

/// After the first round, an arriver first waits until all waiters have passed the last one.
void arrive_in_group(const Groups& groups, uint32_t index, bool is_first_round, Site site);
void wait_in_group(const Groups& groups, uint32_t index, Site site);

}  // namespace tilecast_sim

namespace AscendC {

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE };

template <PipeMode mode>
class GroupBarrier {
  static_assert(mode == PipeMode::MTE3_MODE, "GroupBarrier takes only MTE3_MODE");

 public:
  GroupBarrier(uint8_t* workspace, uint32_t arriveSize, uint32_t waitSize)
      : groups_{reinterpret_cast<uint64_t>(workspace), arriveSize, waitSize} {}

  void Arrive(uint32_t index, TILECAST_HERE) {
    tilecast_sim::arrive_in_group(groups_, index, !has_arrived_, site);
    has_arrived_ = true;
  }

  void Wait(uint32_t index, TILECAST_HERE) { tilecast_sim::wait_in_group(groups_, index, site); }

  uint64_t GetWorkspaceLen() const {
    return uint64_t{512} *
           (groups_.arrivers > groups_.waiters ? groups_.arrivers : groups_.waiters);
  }

 private:
  tilecast_sim::Groups groups_;
  bool has_arrived_ = false;
};

}  // namespace AscendC
