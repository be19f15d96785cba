// What the timing model says of one launch. Every time is modelled, and in microseconds.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/arch/chip.h"
#include "tilecast_sim/base.h"

namespace tilecast_sim {

/// How much a profile holds. Each level adds to the one before, and takes longer.
enum class Detail : std::uint8_t { times, advice, timeline };

/// A Site that owns its text.
struct Place {
  std::string file;
  int line = 0;
};

/// The time of a perfect kernel that touches the same bytes: the launch, plus the larger of the HBM
/// and L2 times.
struct Roofline {
  std::uint64_t bytes_read = 0;     ///< Distinct bytes of GM, as is the next.
  std::uint64_t bytes_written = 0;  ///< All bytes are the sum of the two.
  std::uint64_t hbm_bytes = 0;      ///< Those read, and those written beyond the size of L2.
  double launch_us = 0;
  double hbm_us = 0;
  double l2_us = 0;
  double microseconds = 0;
};

enum class Bound : std::uint8_t {
  launch,  ///< Most of the time goes in starting the kernel.
  scalar,  ///< This and the next three: that pipe of the slowest core is the limit.
  vector,
  mte2,
  mte3,
  hbm,  ///< This and the next: the bandwidth that the cores share is the limit.
  l2,
  waiting,  ///< Nothing is busy for long, since the pipes or the cores wait for each other.
};

/// "launch", "scalar", "vector", "MTE2", "MTE3", "HBM", "L2" or "waiting".
std::string_view name_of(Bound bound);

/// What one kind of call on one source line costs on one pipe.
struct LineCost {
  Place place;
  std::string name;  ///< Such as "DataCopyPad".
  Pipe pipe{};
  std::uint64_t calls = 0;  ///< In all blocks.
  double microseconds =
      0;  ///< Averaged over the cores in use, so a pipe's lines add up to `busy_us`.
};

/// The time for which one line holds up a pipe, until the work of another line is over.
struct Stall {
  std::uint32_t line = 0;  ///< This and the next are indices into `Profile::lines`.
  std::uint32_t cause = 0;
  Pipe pipe{};
  double microseconds = 0;  ///< Averaged over the cores in use.
};

/// A change to the kernel, and what a replay with that change saves.
struct Advice {
  std::string kind;  ///< Such as "small_copies".
  Place place;
  std::string message;
  double saves_us = 0;
};

/// A buffer in UB, or a tensor that was placed by hand.
struct UbRegion {
  Place place;       ///< Where it was made, or else where it was first used.
  std::string role;  ///< Such as "input queue".
  std::uint32_t begin = 0;
  std::uint32_t bytes = 0;
  std::uint32_t used_begin = 0;  ///< With the next: from the first byte touched to the last.
  std::uint32_t used_bytes = 0;
};

/// Totals over all blocks.
struct Counts {
  std::uint64_t vector_instructions = 0;
  std::uint64_t vector_repeats = 0;
  std::uint64_t bank_conflict_cycles = 0;
  std::uint64_t scalar_ub_accesses = 0;
  std::uint64_t scalar_gm_accesses = 0;
  std::uint64_t dma_calls = 0;
  std::uint64_t dma_bursts = 0;
  std::uint64_t dma_bytes = 0;  ///< As the calls ask for them.
  std::uint64_t syncs = 0;      ///< Waits and barriers, with those that auto-sync inserts.
  std::uint64_t l2_hit_bytes = 0;
  std::uint64_t hbm_read_bytes = 0;
  std::uint64_t hbm_written_bytes = 0;
};

/// A stretch of time in which a pipe works. It is one call if `calls` is 1. Otherwise it is several
/// merged, with gaps between them, and `line` is the one that took most of it.
struct Span {
  double begin_us = 0;  ///< From the start of the launch.
  double end_us = 0;
  double busy_us = 0;  ///< At most its length.
  std::uint64_t calls = 0;
  std::uint32_t line = 0;  ///< An index into `Profile::lines`.
};

struct Track {
  double busy_us = 0;
  std::vector<Span> spans;  ///< In order, and disjoint.
};

/// A stretch of time in which `pipe` waits for a flag that `from` sets at its end.
struct FlagWait {
  double begin_us = 0;
  double end_us = 0;
  std::uint32_t line = 0;  ///< This and the next two are indices into `Profile::lines`.
  std::uint32_t set_line = 0;
  std::uint32_t cause = 0;
  Pipe pipe{};
  Pipe from{};
};

struct CoreTimeline {
  double end_us = 0;
  /// The first core whose times are about the same. Only such a first core has `waits`, and spans
  /// that are single calls however long the launch is.
  std::uint32_t like = 0;
  std::vector<FlagWait> waits;
  std::array<Track, kPipes> pipes;  ///< By `index_of(Pipe)`.
};

/// A profile's tracks have no more merged spans than this between them.
inline constexpr std::size_t kMostSpans = 24576;
/// They have at most this many single calls besides.
inline constexpr std::size_t kMostSingleCalls = 196608;

struct Profile {
  std::string kernel;
  Place place;  ///< Of the launch.
  std::string chip;
  std::int64_t blocks = 0;
  bool complete = true;  ///< False if a block was stopped. Then the times cover only what ran.

  double microseconds = 0;  ///< The whole launch.
  double launch_us = 0;     ///< The part of it before the cores start.
  double median_error = 0;  ///< This and the next are as in Pace.
  double ninth_decile_error = 0;
  Roofline roofline;
  Bound bound = Bound::launch;
  std::array<double, kPipes> busy_us{};  ///< By `index_of(Pipe)`, averaged over the cores in use.
  double hbm_busy_us = 0;                ///< The time that the traffic needs at full bandwidth.
  double l2_busy_us = 0;

  Counts counts;
  std::vector<LineCost> lines;      ///< The costliest first.
  std::vector<CoreTimeline> cores;  ///< Those in use. Blocks beyond their number run in rounds.
  std::vector<Stall> stalls;

  // From Detail::advice on.
  bool is_too_long_for_advice = false;
  std::vector<Advice> advice;
  std::uint32_t ub_bytes = 0;
  std::vector<UbRegion> ub;  ///< Of the block that touches most of it, by address.

  /// Whether the tracks have their spans. Of very many launches, only some get them.
  bool has_timeline = false;
};

/// Takes profiles one at a time, so that nobody has to hold them all.
using ProfileSink = std::function<void(Profile)>;

}  // namespace tilecast_sim
