// Tells a block that waits for another, by reading the same places over and over, from one that
// works.
#pragma once

#include <cstdint>
#include <utility>

#include "sim/device/machine/range_map.h"

namespace tilecast_sim {

class Polling {
 public:
  struct Verdict {
    bool is_fresh;    ///< A scalar read of a line that has just been flushed.
    bool is_waiting;  ///< It is time to let the other blocks run.
    bool hangs;
  };

  /// The block has computed or written something.
  void note_work() {
    watched_ = {};
    repeats_ = 0;
  }

  void note_flush(Range bytes) { flushed_ = bytes; }

  Verdict note_read(Range bytes, bool is_scalar) {
    const bool is_fresh = std::exchange(flushed_, {}).meets(bytes) && is_scalar;
    const bool is_same = std::exchange(last_, bytes) == bytes;
    if (!watched_.holds(bytes)) {
      watched_ = watched_ | bytes;
      repeats_ = 0;
      return {is_fresh, false, false};
    }
    // Going over cached values again is how a scalar loop works, and could never see a change.
    if (is_scalar && !is_fresh && !is_same) return {};
    ++repeats_;
    return {is_fresh, repeats_ % kRepeatsOfAWait == 0,
            repeats_ >= (is_fresh ? kFreshRepeatsOfAHang : kRepeatsOfAHang)};
  }

  /// All that has been read since the last work.
  Range watched() const { return watched_; }

 private:
  static constexpr std::uint64_t kRepeatsOfAWait = 256;
  static constexpr std::uint64_t kFreshRepeatsOfAHang = 1 << 19;
  static constexpr std::uint64_t kRepeatsOfAHang = 1 << 23;

  Range watched_;
  Range last_;
  Range flushed_;  ///< By the last flush, unless there has been a read since.
  std::uint64_t repeats_ = 0;
};

}  // namespace tilecast_sim
