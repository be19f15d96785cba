// L2 and HBM, which all cores share.
#pragma once

#include "sim/listeners/timing/l2_cache.h"
#include "sim/listeners/timing/recording.h"

namespace tilecast_sim::timing {

/// Serves transfers in the order in which they are asked for, which must be that of their times.
class MemorySystem {
 public:
  struct Service {
    double served;  ///< When the pipe can start its next transfer.
    double done;
  };

  explicit MemorySystem(const Costs& costs) : costs_(costs), cache_(costs.l2_bytes) {}

  /// Times start again from 0. The traffic is added to `profile`, which is borrowed.
  void begin_launch(Profile& profile);

  Service dma(std::span<const Transfer> call, double start, std::uint16_t core);

  /// When a scalar pipe has got these lines, waiting for each in turn.
  double scalar_misses(const Transfer& transfer, double start, std::uint16_t core);

  void drop(Range bytes) { cache_.drop(bytes); }

 private:
  /// What one call asks of the memory.
  struct Demand {
    L2Cache::Outcome sectors;
    double bursts = 0;
    double asked_bytes = 0;
    double moved_bytes = 0;  ///< In whole pieces.
    double lines_free = 0;   ///< When other cores have let go of its lines.
  };

  void look_up(const Transfer& transfer, double start, std::uint16_t core, Demand& demand);
  double hbm_time(const Transfer& transfer, const Demand& demand);
  double serve(const Transfer& transfer, const Demand& demand, double start);

  Costs costs_;
  L2Cache cache_;
  Profile* profile_ = nullptr;
  double epoch_ = 0;  ///< Makes the times left in lines by earlier launches lie in the past.
  double latest_hold_ = 0;
  double l2_free_ = 0;
  double hbm_free_ = 0;
  double recent_reads_ = 0;  ///< Bytes from HBM that no write has yet been interleaved with.
};

}  // namespace tilecast_sim::timing
