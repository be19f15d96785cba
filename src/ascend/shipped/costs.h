// The cycles that the parts of a tile take on Atlas A2: roughly, but well enough to choose by.
#pragma once

#include <algorithm>

namespace tilecast {
namespace ascend {

constexpr double kImpossible = 1e12;

constexpr double kBarrierCycles = 26;
constexpr double kCoreStartCycles = 33;
constexpr double kSameLineCycles = 85;  ///< Cores take turns at a line of L2.
constexpr double kLoadLatencyCycles = 480;
constexpr double kStoreLatencyCycles = 270;
constexpr double kBurstCycles = 4;
constexpr double kSelectCycles = 27;  ///< Each call waits for the address of its bits.

// Bytes in a cycle: for all cores together, and then for one.
constexpr double kHbmBytes = 784;
constexpr double kL2Bytes = 2810;
constexpr double kCoreBytes = 80;

constexpr double kClearingCycles = 736;  ///< For all of UB.

// The scalar unit's work for each of these.
constexpr double kTileWork = 95;
constexpr double kStageWork = 13;
constexpr double kCountedCallWork = 42;
constexpr double kMoveWork = 26;
constexpr double kSweepWork = 12;
constexpr double kSweepCallWork = 9;
constexpr double kTransposeWork = 12;
constexpr double kListingWork = 90;
constexpr double kTransferWork = 34;

struct Cost {
  double vector;
  double scalar;

  /// The two overlap, but either may be what the rest of the tile is short of.
  double both() const { return std::max(vector, scalar) + std::min(vector, scalar) / 16; }
};

}  // namespace ascend
}  // namespace tilecast
