#pragma once

#include <vector>

#include "sim/listeners/timing/profile.h"

namespace tilecast_sim::timing {

/// Keeps the first spans as they are. The rest stay exact up to a budget, and beyond it neighbours
/// are merged ever more coarsely.
class TrackBuilder {
 public:
  TrackBuilder(std::size_t kept, std::size_t budget) : kept_(kept), budget_(budget) {}

  bool keeps_next() const { return first_.size() < kept_; }

  /// `span` must not begin before the last one ends.
  void add(const Span& span);

  std::vector<Span> finish();

 private:
  struct Entry {
    Span span;
    double lead;  ///< How far its line is ahead of the others, as in a running majority vote.
  };

  void append(const Entry& entry);
  void coarsen();

  std::size_t kept_;
  std::size_t budget_;
  std::vector<Span> first_;
  double grain_ = 0;  ///< The longest span that merging may make.
  std::vector<Entry> entries_;
};

}  // namespace tilecast_sim::timing
