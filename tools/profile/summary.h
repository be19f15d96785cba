// A recording's launches, added up. Every time is modelled, and in microseconds.
#pragma once

#include <map>
#include <tuple>

#include "base/source_text.h"
#include "sim/listeners/timing/profile.h"

namespace tilecast::profile {

inline constexpr const char* kCaveat = "Every time is modelled, not measured on a card.";

inline constexpr const char* kTooLong =
    "A launch has too many calls to get advice. Try a smaller case.";

/// The pipes in the order in which data passes through them.
inline constexpr std::array kPipeOrder = {tilecast_sim::Pipe::mte2, tilecast_sim::Pipe::vector,
                                          tilecast_sim::Pipe::mte3, tilecast_sim::Pipe::scalar};

/// The launches of one kernel from one line.
struct KernelTotal {
  tilecast_sim::Profile shown;  ///< The slowest, of those that have a timeline if any has.
  double slowest_us = 0;
  std::int64_t blocks = 0;  ///< This and the next are the slowest one's.
  tilecast_sim::Bound bound{};
  std::int64_t launches = 0;
  double microseconds = 0;
  double roofline_us = 0;
};

struct Line {
  tilecast_sim::LineCost cost;
  std::string text;            ///< Empty if the file cannot be read.
  double stall_us = 0;         ///< How long pipes wait at this line.
  double causes_stall_us = 0;  ///< How long they wait for it.
};

/// Its lines are indices into `Summary::lines`.
using Stall = tilecast_sim::Stall;

struct Advice : tilecast_sim::Advice {
  std::string text;
};

struct Summary {
  std::int64_t launches = 0;
  double microseconds = 0;
  double roofline_us = 0;
  double launch_us = 0;
  double median_error = 0;  ///< This and the next are as in tilecast_sim::Pace.
  double ninth_decile_error = 0;
  double hbm_busy_us = 0;
  double l2_busy_us = 0;
  std::array<double, tilecast_sim::kPipes> busy_us{};
  tilecast_sim::Bound bound = tilecast_sim::Bound::launch;  ///< The one that rules the most time.
  tilecast_sim::Counts counts;
  std::vector<KernelTotal> kernels;  ///< The costliest first, as in the next three.
  std::vector<Line> lines;
  std::vector<Stall> stalls;
  std::vector<Advice> advice;
  bool is_too_long_for_advice = false;  ///< Some launch is.

  double share(double part_us) const { return microseconds > 0 ? part_us / microseconds : 0; }
};

/// Adds up launches. Its size depends on their kernels and lines, and not on their number.
class Tally {
 public:
  void add(const tilecast_sim::Profile& launch);
  Summary finish();

 private:
  /// A kernel, a call or a kind of advice; and its file and line.
  using Key = std::tuple<std::string, std::string, int>;

  void add_kernel(const tilecast_sim::Profile& launch);
  void add_lines(const tilecast_sim::Profile& launch);
  void add_advice(const tilecast_sim::Advice& advice);
  void rank_lines();

  Summary summary_;
  SourceText source_;
  std::map<tilecast_sim::Bound, double> ruled_us_;
  // Indices into the summary's lists.
  std::map<Key, std::size_t> kernels_;
  std::map<std::pair<Key, tilecast_sim::Pipe>, std::uint32_t> lines_;
  std::map<std::tuple<std::uint32_t, std::uint32_t, tilecast_sim::Pipe>, std::size_t> stalls_;
  std::map<Key, std::size_t> advice_;
};

/// By the names in reports: the pipes, the memories, and the launch.
std::vector<std::pair<std::string, double>> busy_times(const Summary& summary);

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
