// Copies that could run while the vector pipe works: single buffers, and scalar waits.
#include <algorithm>
#include <optional>
#include <set>

#include "sim/listeners/timing/advice/rewriter.h"
#include "sim/listeners/timing/advice/study.h"

namespace tilecast_sim::timing {
namespace {

/// A line that waits for several ids by hand already has several buffers.
std::vector<Footprints::Reuse> single_buffer_waits(const Recording& block) {
  std::map<std::uint32_t, std::set<int>> ids;
  const auto ids_of = [&](const Footprints::Reuse& reuse) -> std::set<int>& {
    return ids[block.steps[reuse.step].issue_line];
  };
  std::vector<Footprints::Reuse> reuses = block.footprints.reuses;
  for (const auto& reuse : reuses) ids_of(reuse).insert(reuse.id);
  std::erase_if(reuses,
                [&](const auto& reuse) { return reuse.buffer < 0 && ids_of(reuse).size() > 1; });
  return reuses;
}

/// With a second buffer, each such wait is for the flag of one turn earlier.
std::vector<Step> doubly_buffered(const Recording& block) {
  std::vector<Step> steps = block.steps;
  std::map<std::pair<int, std::uint32_t>, std::optional<std::uint32_t>> earlier;
  for (const Footprints::Reuse& reuse : single_buffer_waits(block)) {
    Step& wait = steps[reuse.step];
    const auto signal =
        std::exchange(earlier[{reuse.buffer, reuse.buffer < 0 ? wait.issue_line : 0}], wait.index);
    if (signal) {
      wait.index = *signal;
    } else {
      wait = {.kind = Kind::scalar, .pipe = Pipe::scalar, .calls = 0, .issue = wait.issue};
    }
  }
  return steps;
}

Recording with_two_buffers(const Recording& block) {
  Rewriter out(block);
  for (const Step& step : doubly_buffered(block)) out.copy(step);
  return out.finish();
}

/// Gives the saving.
double study_buffers(Study& study) {
  std::map<std::pair<const char*, std::uintptr_t>, std::pair<Site, double>> sites;
  bool has_queue = false;
  for (const Recording& block : study.blocks()) {
    for (const Footprints::Reuse& reuse : single_buffer_waits(block)) {
      sites[{reuse.site.file(), reuse.site.position()}] = {
          reuse.site, study.stall_us(block.steps[reuse.step].issue_line)};
      has_queue = has_queue || reuse.buffer >= 0;
    }
  }
  if (sites.empty()) return 0;
  std::multimap<double, Site, std::greater<>> by_stall;
  for (const auto& [key, site] : sites) by_stall.emplace(site.second, site.first);
  std::vector<Place> places;
  for (const auto& [stall_us, site] : by_stall) places.push_back(place_of(site));
  const double saves_us = study.saving(with_two_buffers);
  study.offer(
      "double_buffering", places,
      std::string(has_queue ? "This queue has one buffer, so copies and computing take turns. Give "
                              "it two in InitBuffer"
                            : "This waits until the one buffer is free, so copies and computing "
                              "take turns. Use two buffers in turn, each with its own id") +
          ", and halve the tiles if UB is too small for that.",
      saves_us);
  return saves_us;
}

bool is_full_stop(const LineCost& line) {
  return line.name == "PipeBarrier" || line.name == "SyncAll" || line.name == "~TPipe";
}

/// For each step, the one before which it can be issued. While the scalar pipe waits for the vector
/// pipe it issues nothing, so the loads that follow such a wait move ahead of it, as far as their
/// buffers are free by then.
std::vector<std::size_t> early_positions(const Study& study, const std::vector<Step>& steps,
                                         std::uint32_t signals, Suspects& lines) {
  std::vector<std::size_t> positions(steps.size());
  std::vector<std::size_t> sets(signals);
  std::size_t held = 0;  // No wait can be the first step, so 0 means none.
  bool has_load = false;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Step& step = steps[positions[i] = i];
    if (step.kind == Kind::set) sets[step.index] = i;
    if (step.kind == Kind::wait && step.pipe == Pipe::scalar) {
      if (steps[sets[step.index]].pipe != Pipe::vector ||
          is_full_stop(study.line(step.issue_line))) {
        held = 0;
      } else if (held == 0 || has_load) {
        held = i;
        has_load = false;
      }
    }
    if (step.pipe != Pipe::mte2 || held == 0) continue;
    if (step.kind == Kind::wait && sets[step.index] > held) {
      held = 0;
      continue;
    }
    positions[i] = held;
    if (step.kind != Kind::dma) continue;
    has_load = true;
    lines[steps[held].issue_line] = study.stall_us(steps[held].issue_line);
  }
  return positions;
}

Recording with_early_loads(const Study& study, const Recording& block, Suspects& lines) {
  const std::vector<Step> steps = doubly_buffered(block);
  const std::vector<std::size_t> positions = early_positions(study, steps, block.signals, lines);
  std::vector<std::size_t> moved;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (positions[i] != i) moved.push_back(i);
  }
  Rewriter out(block);
  auto next = moved.begin();
  for (std::size_t i = 0; i < steps.size(); ++i) {
    for (; next != moved.end() && positions[*next] == i; ++next) out.copy(steps[*next]);
    if (positions[i] == i) out.copy(steps[i]);
  }
  return out.finish();
}

}  // namespace

void study_overlap(Study& study) {
  const double by_buffers = study_buffers(study);
  const auto holds_scalar = [](const Stall& stall) { return stall.pipe == Pipe::scalar; };
  if (std::ranges::none_of(study.profile().stalls, holds_scalar)) return;
  Suspects lines;
  const double saves_us =
      study.saving([&](const Recording& block) { return with_early_loads(study, block, lines); });
  if (lines.empty() || !study.matters(saves_us - by_buffers)) return;
  const std::uint32_t longest =
      std::ranges::max_element(lines, {}, &Suspects::value_type::second)->first;
  study.offer(
      "scalar_wait", lines,
      study.line(longest).name +
          " makes the scalar pipe wait for the vector pipe, and no copy can start meanwhile. Copy "
          "the next tile in before this call, with two buffers for each input and output.",
      saves_us);
}

}  // namespace tilecast_sim::timing
