// Work that is not shared evenly among all cores.
#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "sim/listeners/timing/advice/rewriter.h"
#include "sim/listeners/timing/advice/study.h"

namespace tilecast_sim::timing {
namespace {

/// One turn of a block's outer loop, or all of a block that has no loop.
struct Turn {
  const Recording* block;
  std::span<const Step> setup;  ///< What comes before the loop, which every core has to do.
  std::span<const Step> steps;
  double weight;
};

/// About how long the steps keep their pipes busy.
double weight_of(const Recording& block, std::span<const Step> steps, const Costs& costs) {
  double microseconds = 0;
  for (const Step& step : steps) {
    microseconds += (step.issue + step.occupied) * costs.cycle_us;
    if (step.kind != Kind::dma) continue;
    for (const Transfer& transfer : block.call_at(step.index)) {
      microseconds += static_cast<double>(transfer.bursts.length * transfer.bursts.count) /
                      costs.core_bytes_per_cycle * costs.cycle_us;
    }
  }
  return microseconds;
}

/// The turns start at the block's first copy that is made again.
std::vector<std::size_t> starts_of_turns(const Recording& block) {
  std::map<std::pair<std::uint32_t, std::uint16_t>, std::vector<std::size_t>> copies;
  for (std::size_t i = 0; i < block.steps.size(); ++i) {
    const Step& step = block.steps[i];
    if (step.kind == Kind::dma)
      copies[{step.line, block.transfers[step.index].tensor}].push_back(i);
  }
  std::vector<std::size_t> starts;
  for (auto& [call, steps] : copies) {
    if (steps.size() > 1 && (starts.empty() || steps.front() < starts.front()))
      starts = std::move(steps);
  }
  return starts.empty() ? std::vector<std::size_t>{0} : starts;
}

bool has_work(const Recording& block) { return !block.footprints.touches.empty(); }

std::vector<Turn> turns_of(const Study& study) {
  std::vector<Turn> turns;
  for (const Recording& block : study.blocks()) {
    if (!has_work(block)) continue;
    const std::span all(block.steps);
    std::vector<std::size_t> starts = starts_of_turns(block);
    starts.push_back(all.size());
    for (std::size_t i = 0; i + 1 < starts.size(); ++i) {
      const auto steps = all.subspan(starts[i], starts[i + 1] - starts[i]);
      turns.push_back(
          {&block, all.first(starts[0]), steps, weight_of(block, steps, study.costs())});
    }
  }
  return turns;
}

/// Bytes that are too few to share are moved by every core.
Bursts part_of_bursts(const Bursts& all, std::uint64_t part, std::uint64_t parts) {
  if (all.count >= parts) {
    const std::uint64_t first = all.count * part / parts;
    return {all.begin + first * all.stride, all.length, all.count * (part + 1) / parts - first,
            all.stride};
  }
  const std::uint64_t lines = all.length / kL2LineBytes;
  if (lines < parts) return all;
  const std::uint64_t first = lines * part / parts * kL2LineBytes;
  const std::uint64_t end =
      part + 1 == parts ? all.length : lines * (part + 1) / parts * kL2LineBytes;
  return {all.begin + first, end - first, all.count, all.stride};
}

void copy_part(const Turn& turn, std::size_t part, std::size_t parts, Rewriter& out) {
  for (Step step : turn.steps) {
    step.occupied /= static_cast<float>(parts);
    if (step.kind == Kind::scalar) step.issue /= static_cast<float>(parts);
    out.copy(step, [&](const Bursts& all) { return part_of_bursts(all, part, parts); });
  }
}

/// Gives each core a run of turns of about the same weight. Turns are cut if there are too few.
std::vector<Recording> dealt_evenly(const std::vector<Turn>& turns, std::size_t cores) {
  const std::size_t parts = std::max<std::size_t>(1, cores / turns.size());
  double total = 0;
  for (const Turn& turn : turns) total += turn.weight;
  std::vector<Recording> blocks;
  std::optional<Rewriter> out;
  const Recording* source = nullptr;
  std::size_t core = 0;
  double dealt = 0;
  for (const Turn& turn : turns) {
    const double weight = turn.weight / static_cast<double>(parts);
    for (std::size_t part = 0; part < parts; ++part, dealt += weight) {
      const std::size_t owner = std::min(
          cores - 1,
          static_cast<std::size_t>((dealt + weight / 2) / total * static_cast<double>(cores)));
      if (!out || owner != core) {
        if (out) blocks.push_back(out->finish());
        out.emplace(*(source = turn.block));
        for (const Step& step : turn.setup) out->copy(step);
        core = owner;
      }
      if (std::exchange(source, turn.block) != turn.block) out->read_from(*source);
      copy_part(turn, part, parts, *out);
    }
  }
  if (out) blocks.push_back(out->finish());
  return blocks;
}

bool has_meeting(const Recording& block) {
  return std::ranges::find(block.steps, Kind::meeting, &Step::kind) != block.steps.end();
}

}  // namespace

void study_cores(Study& study) {
  // Cores that meet have parts to play, which cannot be moved from one to another.
  if (std::ranges::any_of(study.blocks(), has_meeting)) return;
  const std::vector<Turn> turns = turns_of(study);
  if (turns.empty()) return;
  const Profile& profile = study.profile();
  const int cores = study.cores();
  const double saves_us = study.saving(dealt_evenly(turns, cores));
  // No line of the user's launches a project's kernel.
  const Place& place = profile.place.line != 0 ? profile.place : profile.lines.front().place;
  const auto working = std::ranges::count_if(study.blocks(), has_work);
  const std::string change = fmt::format("Launch {} blocks, and give each an equal share.", cores);
  if (working < cores) {
    study.offer("idle_cores", place,
                fmt::format("Work goes to only {} of the {} cores. {}", working, cores, change),
                saves_us);
  } else if (profile.blocks > cores) {
    study.offer(
        "uneven_cores", place,
        fmt::format("The {} blocks run in rounds on {} cores. {}", profile.blocks, cores, change),
        saves_us);
  } else {
    const auto [first, last] =
        std::ranges::minmax_element(profile.cores, {}, &CoreTimeline::end_us);
    study.offer("uneven_cores", place,
                fmt::format("Core {} ends at {:.1f} us, and core {} at {:.1f} us. Give each an "
                            "equal share, and spread the remainder over many cores.",
                            first - profile.cores.begin(), first->end_us,
                            last - profile.cores.begin(), last->end_us),
                saves_us);
  }
}

}  // namespace tilecast_sim::timing
