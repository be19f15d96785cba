#include "tools/profile/summary.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/source_text.h"

namespace tilecast::profile {
namespace {

namespace sim = tilecast_sim;

std::vector<KernelTotal> kernel_totals(const std::vector<sim::Profile>& launches) {
  std::map<std::tuple<std::string, std::string, int>, std::size_t> known;
  std::vector<KernelTotal> totals;
  for (const sim::Profile& launch : launches) {
    const auto [entry, is_new] =
        known.try_emplace({launch.kernel, launch.place.file, launch.place.line}, totals.size());
    if (is_new) totals.push_back({&launch});
    KernelTotal& total = totals[entry->second];
    ++total.launches;
    total.microseconds += launch.microseconds;
    total.roofline_us += launch.roofline.microseconds;
    if (launch.microseconds > total.slowest->microseconds) total.slowest = &launch;
  }
  std::ranges::stable_sort(totals, std::greater(), &KernelTotal::microseconds);
  return totals;
}

std::vector<Line> line_totals(const std::vector<sim::Profile>& launches) {
  std::map<std::tuple<std::string, int, std::string, sim::Pipe>, std::size_t> known;
  std::vector<Line> lines;
  SourceText source;
  for (const sim::Profile& launch : launches) {
    for (const sim::LineCost& cost : launch.lines) {
      const auto [entry, is_new] =
          known.try_emplace({cost.place.file, cost.place.line, cost.name, cost.pipe}, lines.size());
      if (is_new) {
        lines.push_back({cost, source.line(cost.place.file, cost.place.line)});
      } else {
        lines[entry->second].cost.calls += cost.calls;
        lines[entry->second].cost.microseconds += cost.microseconds;
      }
    }
  }
  std::ranges::stable_sort(lines, std::greater(),
                           [](const Line& line) { return line.cost.microseconds; });
  return lines;
}

}  // namespace

Summary summarise(const Recording& recording) {
  Summary summary;
  std::map<sim::Bound, double> ruled_us;
  for (const sim::Profile& launch : recording.launches) {
    summary.microseconds += launch.microseconds;
    summary.roofline_us += launch.roofline.microseconds;
    summary.launch_us += launch.launch_us;
    summary.hbm_busy_us += launch.hbm_busy_us;
    summary.l2_busy_us += launch.l2_busy_us;
    for (int pipe = 0; pipe < sim::kPipes; ++pipe) summary.busy_us[pipe] += launch.busy_us[pipe];
    for (const Counter& counter : kCounters) {
      summary.counts.*counter.member += launch.counts.*counter.member;
    }
    ruled_us[launch.bound] += launch.microseconds;
    if (ruled_us[launch.bound] > ruled_us[summary.bound]) summary.bound = launch.bound;
  }
  summary.roofline_us = recording.roofline_us.value_or(summary.roofline_us);
  summary.kernels = kernel_totals(recording.launches);
  summary.lines = line_totals(recording.launches);
  return summary;
}

std::string_view meaning_of(sim::Bound bound) {
  // clang-format off
  switch (bound) {
    case sim::Bound::launch: return "most of the time goes in starting the kernel";
    case sim::Bound::scalar: return "single loads and stores, or very many small calls";
    case sim::Bound::vector: return "vector instructions";
    case sim::Bound::mte2: return "copies from GM into UB";
    case sim::Bound::mte3: return "copies from UB out to GM";
    case sim::Bound::hbm: return "the memory bandwidth that all cores share";
    case sim::Bound::l2: return "the cache bandwidth that all cores share";
    case sim::Bound::waiting: break;
  }
  // clang-format on
  return "pipes or cores wait for each other instead of overlapping";
}

}  // namespace tilecast::profile
