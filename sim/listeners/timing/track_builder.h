#pragma once

#include <vector>

#include "sim/listeners/timing/profile.h"

namespace tilecast_sim::timing {

/// Keeps spans exact up to a budget. Beyond it, neighbours are merged ever more coarsely.
class TrackBuilder {
 public:
  void set_budget(std::size_t spans) { budget_ = spans; }

  /// `span` must not begin before the last one ends.
  void add(const Span& span);

  Track finish() const;

 private:
  struct Entry {
    Span span;
    double lead;  ///< How far its line is ahead of the others, as in a running majority vote.
  };

  void append(const Entry& entry);
  void coarsen();

  std::size_t budget_ = 0;
  double grain_ = 0;  ///< The longest span that merging may make.
  std::vector<Entry> entries_;
};

}  // namespace tilecast_sim::timing
