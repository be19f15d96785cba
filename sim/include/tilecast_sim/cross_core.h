// Signals from one vector core to others.
#pragma once

#include "tilecast_sim/sync.h"
#include "tilecast_sim/system.h"

namespace tilecast_sim {

void set_core_flag(bool within_pair, pipe_t pipe, uint16_t id, Site site);
void wait_core_flag(uint16_t id, Site site);

/// IBSet if `sets`, or else IBWait. Each event has `slots` slots in `gm`.
void pass_slot(bool sets, const Global& gm, const Local& ub, int64_t slots, int32_t block,
               int32_t event, Site site);

enum class RingStep : uint8_t { init, wait, notify };
void step_in_ring(RingStep step, const Global& gm, const Local& ub, Site site);

}  // namespace tilecast_sim

namespace AscendC {

template <uint8_t modeId, pipe_t pipe>
void CrossCoreSetFlag(uint16_t flagId, TILECAST_HERE) {
  static_assert(modeId < 2 && pipe != PIPE_M && pipe != PIPE_MTE1 && pipe != PIPE_FIX,
                "tilecast simulates the vector core: flags of the Cube core are out of scope");
  tilecast_sim::set_core_flag(modeId == 1, pipe, flagId, site);
}

/// The card holds back all later instructions, whatever `pipe` says.
template <uint8_t modeId = 0, pipe_t pipe = PIPE_S>
void CrossCoreWaitFlag(uint16_t flagId, TILECAST_HERE) {
  static_assert(modeId < 2,
                "tilecast simulates the vector core: flags of the Cube core are out of scope");
  tilecast_sim::wait_core_flag(flagId, site);
}

#define TILECAST_SLOT_CALL(Name, sets)                                                         \
  template <bool isAIVOnly = true>                                                             \
  void Name(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub, int32_t blockIdx, \
            int32_t eventID, TILECAST_HERE) {                                                  \
    tilecast_sim::pass_slot(sets, gm.tilecast_place(), ub.tilecast_place(),                    \
                            tilecast_sim::block_count(site) * (isAIVOnly ? 1 : 2), blockIdx,   \
                            eventID, site);                                                    \
  }
TILECAST_SLOT_CALL(IBSet, true)
TILECAST_SLOT_CALL(IBWait, false)
#undef TILECAST_SLOT_CALL

#define TILECAST_RING_CALL(Name, step)                                              \
  inline void Name(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub, \
                   TILECAST_HERE) {                                                 \
    tilecast_sim::step_in_ring(tilecast_sim::RingStep::step, gm.tilecast_place(),   \
                               ub.tilecast_place(), site);                          \
  }
TILECAST_RING_CALL(InitDetermineComputeWorkspace, init)
TILECAST_RING_CALL(WaitPreBlock, wait)
TILECAST_RING_CALL(NotifyNextBlock, notify)
#undef TILECAST_RING_CALL

}  // namespace AscendC
