// What advice needs to know of a block, beside the steps that decide its time.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/device/machine/buffers.h"

namespace tilecast_sim::timing {

/// Steps are indices into `Recording::steps`, and each list is in their order.
struct Footprints {
  /// The hull of an operand. Addresses in GM lie far above those in UB.
  struct Touch {
    Range bytes;
    std::uint32_t step;
    bool writes;
  };

  struct Conflict {
    std::uint32_t step;
    float cycles;  ///< The part of the step's `occupied` that bank conflicts add.
  };

  /// A wait until a buffer is free again, by hand or in a queue that has only one.
  struct Reuse {
    std::uint32_t step;
    int buffer;  ///< -1 for a flag that is set by hand.
    int id;
    Site site;  ///< Where the buffer was made, or else of the wait.
  };

  struct Region {
    Range bytes;
    Range used;
    Site site;
    const char* role;
  };

  void note_accesses(std::uint32_t step, const Instruction& instruction);
  void note_wait(std::uint32_t step, const Sync& wait, const Buffers& buffers);
  void note_buffers(const Buffers& buffers);

  /// How much of UB lies within the used parts of the regions.
  std::uint64_t used_ub_bytes() const;

  std::vector<Touch> touches;
  std::vector<Conflict> conflicts;
  std::vector<Reuse> reuses;
  std::vector<Region> regions;
};

/// Whether a flag on this route gives a buffer back, against the flow of the data.
constexpr bool frees_buffer(Route route) {
  return (route.from == Pipe::mte3 && route.to != Pipe::scalar && route.to != Pipe::mte3) ||
         (route.from == Pipe::vector && route.to == Pipe::mte2);
}

}  // namespace tilecast_sim::timing
