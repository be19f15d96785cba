// The one kernel of the back ends. It reads a schedule from global memory, and makes the vector
// calls that an exported kernel has written out. The vendor's compiler reads this, so it is C++14.
#pragma once

#include <cstdint>

#include "ascend/calls.h"
#include "ascend/limits.h"
#include "ascend/shipped/tiling.h"

namespace tilecast {
namespace ascend {

/// Its uniforms are not used, since the host writes their values into the calls.
using WalkerTiling =
    Tiling<kMostResults + kMostTensorInputs, kMostStages, kMostSlots, kMostEdges, kMostJoins, 1>;

/// A tensor is a slot, or an edge counted from `kMostSlots`. A source that is not there is slot 0.
struct alignas(8) WalkedCall {
  Action action;
  std::uint8_t result;
  std::uint8_t sources[3];
  std::int8_t join;  ///< Negative for none.
  bool needs_barrier;
};
static_assert(kMostSlots + kMostEdges <= 256 && kMostJoins <= 128, "they must fit in a byte");

struct Walk {
  /// How many of the tiling's entries are in use, where its outline does not say.
  struct Counts {
    std::uint32_t slots, edges, joins, moves;
  } counts;
  std::uint64_t addresses[WalkerTiling::kOperands];
  std::uint32_t calls_end[kMostStages];  ///< A stage's calls follow those of the stage before.
  WalkerTiling tiling;
};

/// `walk` and `calls` are in the device's memory.
void launch_walker(std::uint32_t cores, void* walk, void* calls, void* stream);

}  // namespace ascend
}  // namespace tilecast
