// Which bytes of GM a block has changed after another block wrote them. Cores that write the same
// bytes do no harm as long as they all write the same values.
#pragma once

#include <vector>

#include "sim/device/machine/events.h"

namespace tilecast_sim {

/// Only for blocks that run in turns, since it looks at the memory before and after a write.
class Rewrites {
 public:
  /// Call before each instruction takes effect.
  void note(std::int64_t block, const Instruction& instruction);

  /// Call when the last instruction has taken effect, and before `has_changed`.
  void settle();

  bool has_changed(Range bytes) const { return changed_.find(bytes).has_value(); }

 private:
  static constexpr std::int64_t kSeveralBlocks = -1;

  struct Before {
    Range place;
    std::vector<std::byte> values;
  };

  void note_write(std::int64_t block, Range bytes);

  RangeMap<std::int64_t> writers_;
  std::vector<Before> unsettled_;
  RangeMap<bool> changed_;
};

}  // namespace tilecast_sim
