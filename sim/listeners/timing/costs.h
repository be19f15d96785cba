// The constants of the timing model. costs.cpp gives their values and sources.
#pragma once

#include <cstdint>

#include "sim/arch/chip.h"
#include "sim/device/machine/events.h"

namespace tilecast_sim::timing {

inline constexpr std::uint64_t kSectorBytes = 128;
inline constexpr std::uint64_t kL2LineBytes = 512;
inline constexpr std::uint64_t kScalarCacheBytes = 32 << 10;
/// How many instructions can wait for each pipe. Assumed.
inline constexpr std::size_t kQueueDepth = 32;

/// In cycles.
struct VectorCost {
  double fixed;
  double per_repeat;
};

/// Bandwidths are in bytes per microsecond.
struct Costs {
  double cycle_us;
  std::uint64_t l2_bytes;

  double launch_us;
  double core_start_us;
  double next_block_us;
  double meeting_us;

  double issue_cycles;
  double counter_mode_cycles;
  double scalar_access_cycles;
  double gathered_per_cycle;
  VectorCost (*vector)(Family family);

  double dma_call_cycles;
  double dma_burst_cycles;
  double core_bandwidth;
  double l2_bandwidth;
  double hbm_bandwidth;
  double l2_latency_us;
  double hbm_latency_us;
  double full_call_bytes;
  double small_call_penalty;
  double worst_alignment;
  double turnaround_penalty;
  double turnaround_window_bytes;
  double same_line_us;
};

Costs costs_of(const Chip& chip);

}  // namespace tilecast_sim::timing
