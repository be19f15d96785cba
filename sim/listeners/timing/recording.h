// What a block did, reduced to what decides its time.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <vector>

#include "sim/device/machine/listener.h"
#include "sim/listeners/timing/byte_set.h"
#include "sim/listeners/timing/costs.h"
#include "sim/listeners/timing/footprints.h"
#include "sim/listeners/timing/profile.h"

namespace tilecast_sim::timing {

/// Traffic between a core and global memory.
struct Transfer {
  Bursts bursts;
  std::uint32_t line;
  Mode mode;
  bool bypass_l2;
  std::uint16_t tensor = 0;  ///< A hash of its allocation.
  /// In the first transfer of a call: how many more follow, for loop mode or NDDMA.
  std::uint32_t more = 0;
  float nddma_cycles = 0;  ///< Likewise: how long NDDMA takes to fill UB.

  bool is_plain() const { return more == 0 && nddma_cycles == 0; }
};

struct Step {
  enum class Kind : std::uint8_t {
    scalar,  ///< `calls` accesses, whose cache misses are `count` transfers from `index`.
    vector,
    dma,  ///< The call whose transfers start at `index`.
    set,  ///< This and the next are paired by `index`.
    wait,
    barrier,
    meeting,
  };

  Kind kind;
  Pipe pipe;
  std::uint16_t count = 0;
  std::uint32_t index = 0;
  std::uint32_t calls = 1;
  std::uint32_t issue_line = 0;  ///< Lines are indices into `Recording::lines`, until `summarise`.
  std::uint32_t line = 0;
  float issue = 0;     ///< Cycles of the scalar pipe.
  float occupied = 0;  ///< This and the next are as in VectorTime.
  float trailing = 0;
};

struct RecordedLine {
  Site site;
  const char* name;
  Pipe pipe;
  std::uint64_t calls = 0;
  double microseconds = 0;  ///< The recorder adds the scalar pipe's own work, the replay the rest.
};

struct Recording {
  std::vector<Step> steps;
  std::vector<Transfer> transfers;
  std::vector<RecordedLine> lines;
  std::uint32_t signals = 0;
  Counts counts;
  ByteSet read;
  ByteSet written;
  Footprints footprints;  ///< Only if there is to be advice.
  bool returned = false;

  std::span<const Transfer> call_at(std::size_t index) const {
    return std::span(transfers).subspan(index, 1 + transfers[index].more);
  }
};

/// The most steps that are recorded of one launch, so that an endless loop cannot fill the memory.
inline constexpr std::uint64_t kMostSteps = 1 << 24;
/// Advice needs copies of the steps and many replays, so it stops sooner.
inline constexpr std::uint64_t kMostStepsForAdvice = 1 << 22;

/// Fills `recording`, and calls `on_return` if the block comes to its end. Adds to the launch's
/// `steps` from time to time, and records no more once they are past `kMostSteps`. Given the
/// core's `buffers`, it records footprints too.
std::unique_ptr<CoreListener> make_recorder(Recording& recording, const Costs& costs,
                                            const ScalarWork& work,
                                            std::atomic<std::uint64_t>& steps,
                                            std::function<void()> on_return,
                                            const Buffers* buffers);

}  // namespace tilecast_sim::timing
