// A recording's launches, added up. Every time is modelled, and in microseconds.
#pragma once

#include "tools/profile/recording.h"

namespace tilecast::profile {

inline constexpr const char* kCaveat =
    "Every time is modelled, not measured on a card. Scalar arithmetic is not modelled.";

/// The pipes in the order in which data passes through them.
inline constexpr std::array kPipeOrder = {tilecast_sim::Pipe::mte2, tilecast_sim::Pipe::vector,
                                          tilecast_sim::Pipe::mte3, tilecast_sim::Pipe::scalar};

/// The launches of one kernel from one line.
struct KernelTotal {
  const tilecast_sim::Profile* slowest = nullptr;
  std::int64_t launches = 0;
  double microseconds = 0;
  double roofline_us = 0;
};

struct Line {
  tilecast_sim::LineCost cost;
  std::string text;  ///< Empty if the file cannot be read.
};

/// Refers to its recording.
struct Summary {
  double microseconds = 0;
  double roofline_us = 0;
  double launch_us = 0;
  double hbm_busy_us = 0;
  double l2_busy_us = 0;
  std::array<double, tilecast_sim::kPipes> busy_us{};
  tilecast_sim::Bound bound = tilecast_sim::Bound::launch;  ///< The one that rules the most time.
  tilecast_sim::Counts counts;
  std::vector<KernelTotal> kernels;  ///< The costliest first, as in the next.
  std::vector<Line> lines;

  double share(double part_us) const { return microseconds > 0 ? part_us / microseconds : 0; }
};

Summary summarise(const Recording& recording);

/// What the bottleneck means, in a few words.
std::string_view meaning_of(tilecast_sim::Bound bound);

struct Counter {
  const char* key;
  std::uint64_t tilecast_sim::Counts::*member;
};

inline constexpr std::array<Counter, 12> kCounters = {{
    {"dma_calls", &tilecast_sim::Counts::dma_calls},
    {"dma_bursts", &tilecast_sim::Counts::dma_bursts},
    {"dma_bytes", &tilecast_sim::Counts::dma_bytes},
    {"vector_instructions", &tilecast_sim::Counts::vector_instructions},
    {"vector_repeats", &tilecast_sim::Counts::vector_repeats},
    {"bank_conflict_cycles", &tilecast_sim::Counts::bank_conflict_cycles},
    {"scalar_ub_accesses", &tilecast_sim::Counts::scalar_ub_accesses},
    {"scalar_gm_accesses", &tilecast_sim::Counts::scalar_gm_accesses},
    {"syncs", &tilecast_sim::Counts::syncs},
    {"l2_hit_bytes", &tilecast_sim::Counts::l2_hit_bytes},
    {"hbm_read_bytes", &tilecast_sim::Counts::hbm_read_bytes},
    {"hbm_written_bytes", &tilecast_sim::Counts::hbm_written_bytes},
}};

}  // namespace tilecast::profile
