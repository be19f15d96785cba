// Loop mode, in which two loops repeat each copy between GM and UB.
#pragma once

#include "sim/device/machine/core.h"

namespace tilecast_sim {

/// The bursts of one copy, once for each turn of the loops.
class CopyTurns {
 public:
  CopyTurns(const Bursts& to, const Bursts& from) : first_{to, from} {}

  /// `destination` is the access of the first turn. False, after a finding, if the loops leave
  /// nothing to copy.
  [[nodiscard]] bool repeat(Core& core, const CopyLoops& loops, const Access& destination,
                            const char* name, Site site);

  std::span<const Bursts> to() const { return side(0); }
  std::span<const Bursts> from() const { return side(1); }

  /// The loops reach out of memory. Each side then has only its hull, to be reported and not
  /// copied.
  bool strays() const { return strays_; }

 private:
  std::span<const Bursts> side(std::size_t i) const {
    return all_[i].empty() ? std::span(first_).subspan(i, 1) : std::span(all_[i]);
  }

  std::array<Bursts, 2> first_;
  std::array<std::vector<Bursts>, 2> all_;
  bool strays_ = false;
};

}  // namespace tilecast_sim
