#include "sim/listeners/timing/track_builder.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tilecast_sim::timing {

void TrackBuilder::add(const Span& span) {
  if (keeps_next()) return first_.push_back(span);
  append({span, span.busy_us});
  if (entries_.size() > budget_) coarsen();
}

void TrackBuilder::append(const Entry& entry) {
  if (entries_.empty() || entry.span.end_us - entries_.back().span.begin_us >= grain_) {
    entries_.push_back(entry);
    return;
  }
  auto& [last, lead] = entries_.back();
  last.end_us = entry.span.end_us;
  last.busy_us += entry.span.busy_us;
  last.calls += entry.span.calls;
  lead += last.line == entry.span.line ? entry.lead : -entry.lead;
  if (lead < 0) last.line = entry.span.line;
  lead = std::abs(lead);
}

void TrackBuilder::coarsen() {
  constexpr double kFinest = 1e-3;
  const double elapsed = entries_.back().span.end_us - entries_.front().span.begin_us;
  while (entries_.size() > std::max<std::size_t>(1, budget_ * 3 / 4)) {
    grain_ = std::max({1.5 * grain_, elapsed / static_cast<double>(budget_), kFinest});
    for (const Entry& entry : std::exchange(entries_, {})) append(entry);
  }
}

std::vector<Span> TrackBuilder::finish() {
  for (const Entry& entry : entries_) first_.push_back(entry.span);
  return std::move(first_);
}

}  // namespace tilecast_sim::timing
