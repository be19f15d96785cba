#include "tools/profile/baseline.h"

#include <algorithm>
#include <cmath>

#include "sim/device/machine/events.h"

namespace tilecast::profile {
namespace {

std::vector<Change> largest_changes(const Baseline& baseline, const Summary& summary) {
  constexpr std::size_t kMostLines = 6;
  const double least_us = 0.01 * std::max(baseline.microseconds, summary.microseconds);
  std::map<std::string, std::pair<double, double>> times;
  for (const auto& [name, time] : baseline.line_us) times[name].first = time;
  for (const Line& line : summary.lines) {
    times[name_of_line(name_of(line.cost.pipe), line.cost.name, line.text)].second +=
        line.cost.microseconds;
  }
  std::multimap<double, Change, std::greater<>> by_size;
  for (const auto& [name, both] : times) {
    by_size.emplace(std::abs(both.second - both.first), Change{name, both.first, both.second});
  }
  std::vector<Change> changes;
  for (const auto& [size_us, change] : by_size) {
    if (size_us > least_us && changes.size() < kMostLines) changes.push_back(change);
  }
  return changes;
}

}  // namespace

std::string name_of_line(std::string_view pipe, const std::string& call, const std::string& text) {
  return std::string(pipe) + " at " + (text.empty() ? call : text);
}

Comparison compare(const Baseline& baseline, const Summary& summary) {
  Comparison comparison = {baseline.subject,
                           baseline.chip,
                           {"modelled time", baseline.microseconds, summary.microseconds}};
  for (const auto& [name, time] : busy_times(summary)) {
    const auto before = baseline.busy_us.find(name);
    if (before != baseline.busy_us.end()) comparison.busy.push_back({name, before->second, time});
  }
  comparison.lines = largest_changes(baseline, summary);
  return comparison;
}

}  // namespace tilecast::profile
