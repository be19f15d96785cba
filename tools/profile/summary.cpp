#include "tools/profile/summary.h"

#include <algorithm>
#include <utility>

#include "sim/device/machine/events.h"

namespace tilecast::profile {

namespace sim = tilecast_sim;

void Tally::add(const sim::Profile& launch) {
  ++summary_.launches;
  summary_.microseconds += launch.microseconds;
  summary_.roofline_us += launch.roofline.microseconds;
  summary_.launch_us += launch.launch_us;
  summary_.median_error = std::max(summary_.median_error, launch.median_error);
  summary_.ninth_decile_error = std::max(summary_.ninth_decile_error, launch.ninth_decile_error);
  summary_.hbm_busy_us += launch.hbm_busy_us;
  summary_.l2_busy_us += launch.l2_busy_us;
  for (int pipe = 0; pipe < sim::kPipes; ++pipe) summary_.busy_us[pipe] += launch.busy_us[pipe];
  for (const Counter& counter : kCounters) {
    summary_.counts.*counter.member += launch.counts.*counter.member;
  }
  ruled_us_[launch.bound] += launch.microseconds;
  if (ruled_us_[launch.bound] > ruled_us_[summary_.bound]) summary_.bound = launch.bound;
  summary_.is_too_long_for_advice |= launch.is_too_long_for_advice;
  add_kernel(launch);
  add_lines(launch);
  for (const sim::Advice& advice : launch.advice) add_advice(advice);
}

void Tally::add_kernel(const sim::Profile& launch) {
  const auto [entry, is_new] =
      kernels_.try_emplace({launch.kernel, launch.place.file, launch.place.line}, kernels_.size());
  KernelTotal& total = is_new ? summary_.kernels.emplace_back() : summary_.kernels[entry->second];
  ++total.launches;
  total.microseconds += launch.microseconds;
  total.roofline_us += launch.roofline.microseconds;
  if (is_new || launch.microseconds > total.slowest_us) {
    total.slowest_us = launch.microseconds;
    total.blocks = launch.blocks;
    total.bound = launch.bound;
  }
  const auto rank = [](const sim::Profile& it) {
    return std::pair(it.has_timeline, it.microseconds);
  };
  if (is_new || rank(launch) > rank(total.shown)) total.shown = launch;
}

void Tally::add_lines(const sim::Profile& launch) {
  std::vector<Line>& lines = summary_.lines;
  std::vector<std::uint32_t> indices;
  for (const sim::LineCost& cost : launch.lines) {
    const auto [entry, is_new] = lines_.try_emplace(
        {{cost.name, cost.place.file, cost.place.line}, cost.pipe}, lines.size());
    indices.push_back(entry->second);
    if (is_new) {
      lines.push_back({cost, source_.line(cost.place.file, cost.place.line)});
    } else {
      lines[entry->second].cost.calls += cost.calls;
      lines[entry->second].cost.microseconds += cost.microseconds;
    }
  }
  for (const Stall& stall : launch.stalls) {
    const std::uint32_t line = indices[stall.line];
    const std::uint32_t cause = indices[stall.cause];
    const auto [entry, is_new] = stalls_.try_emplace({line, cause, stall.pipe}, stalls_.size());
    if (is_new) summary_.stalls.push_back({line, cause, stall.pipe});
    summary_.stalls[entry->second].microseconds += stall.microseconds;
    lines[line].stall_us += stall.microseconds;
    lines[cause].causes_stall_us += stall.microseconds;
  }
}

void Tally::add_advice(const sim::Advice& advice) {
  const auto& [file, line] = advice.place;
  const auto [entry, is_new] = advice_.try_emplace({advice.kind, file, line}, advice_.size());
  if (is_new) {
    summary_.advice.push_back({advice, source_.line(file, line)});
  } else {
    summary_.advice[entry->second].saves_us += advice.saves_us;
  }
}

void Tally::rank_lines() {
  std::vector<Line> lines = std::exchange(summary_.lines, {});
  std::multimap<double, std::size_t, std::greater<>> by_cost;
  for (std::size_t i = 0; i < lines.size(); ++i) by_cost.emplace(lines[i].cost.microseconds, i);
  std::vector<std::uint32_t> ranks(lines.size());
  for (const auto& [cost, i] : by_cost) {
    ranks[i] = summary_.lines.size();
    summary_.lines.push_back(std::move(lines[i]));
  }
  for (Stall& stall : summary_.stalls) {
    stall.line = ranks[stall.line];
    stall.cause = ranks[stall.cause];
  }
}

Summary Tally::finish() {
  rank_lines();
  std::ranges::stable_sort(summary_.kernels, std::greater(), &KernelTotal::microseconds);
  std::ranges::stable_sort(summary_.stalls, std::greater(), &Stall::microseconds);
  std::ranges::stable_sort(summary_.advice, std::greater(), &Advice::saves_us);
  // It mattered to its own launch, which may be a small part of a program.
  constexpr double kLeastShare = 0.01;
  std::erase_if(summary_.advice,
                [&](const Advice& it) { return summary_.share(it.saves_us) < kLeastShare; });
  return std::move(summary_);
}

std::vector<std::pair<std::string, double>> busy_times(const Summary& summary) {
  std::vector<std::pair<std::string, double>> times;
  for (const sim::Pipe pipe : kPipeOrder)
    times.emplace_back(name_of(pipe), summary.busy_us[index_of(pipe)]);
  times.insert(
      times.end(),
      {{"HBM", summary.hbm_busy_us}, {"L2", summary.l2_busy_us}, {"launch", summary.launch_us}});
  return times;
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
