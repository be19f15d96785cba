// What each block has done to global memory since the cores last met.
#pragma once

#include <array>
#include <vector>

#include "sim/arch/chip.h"
#include "sim/device/machine/events.h"

namespace tilecast_sim {

struct Touch {
  const char* name;
  Site site;
  Mode mode;
  bool is_scalar;
  bool is_uncached = false;

  bool operator==(const Touch&) const = default;
};

/// One block's accesses to one allocation.
struct Traffic {
  const Allocation* allocation;
  LazyRangeMap<Touch> reads;
  RangeMap<Touch> writes;  ///< The latest to each byte, atomic ones included.
  Range read_hull;
  std::array<std::uint64_t, kPipes> periods{};  ///< Of each pipe's last access.
};

class TrafficLog {
 public:
  void record(const Instruction& instruction, const Access& access, std::uint64_t period);
  void forget_reads(const Allocation& allocation, Range bytes);
  bool has_written(const Access& access) const;
  void clear() { allocations_.clear(); }

  const std::vector<Traffic>& allocations() const { return allocations_; }

  /// Null if the block has not touched it.
  const Traffic* find(const Allocation* allocation) const;

 private:
  Traffic& entry_for(const Allocation* allocation);

  std::vector<Traffic> allocations_;
};

}  // namespace tilecast_sim
