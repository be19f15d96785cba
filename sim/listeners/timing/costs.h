// The constants of the timing model. The tables in sim/arch give their values and sources.
#pragma once

#include <cstdint>
#include <optional>

#include "sim/arch/chip.h"
#include "sim/device/machine/events.h"

namespace tilecast_sim::timing {

inline constexpr std::uint64_t kSectorBytes = 128;
inline constexpr std::uint64_t kL2LineBytes = 512;
inline constexpr std::uint64_t kScalarCacheBytes = 32 << 10;
/// How many instructions can wait for each pipe. Assumed.
inline constexpr std::size_t kQueueDepth = 32;

struct Costs : Pace {
  double cycle_us;
  std::uint64_t l2_bytes;
  Banks banks;

  /// Every vector call is a vector function, and starts when the one before has ended.
  bool runs_functions() const { return work != nullptr; }
};

/// Nothing if the architecture has no timing data.
std::optional<Costs> costs_of(const Chip& chip, const Architecture& architecture);
std::optional<Costs> costs_of(const Chip& chip);

}  // namespace tilecast_sim::timing
