#include "sim/listeners/timing/summary.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "sim/device/machine/source_line.h"
#include "sim/listeners/timing/replay.h"

namespace tilecast_sim {

std::string_view name_of(Bound bound) {
  constexpr std::array<std::string_view, 8> kNames = {"launch", "scalar", "vector", "MTE2",
                                                      "MTE3",   "HBM",    "L2",     "waiting"};
  return kNames[static_cast<std::size_t>(bound)];
}

namespace timing {
namespace {

void add_counts(const Counts& block, Counts& total) {
  for (const auto count :
       {&Counts::vector_instructions, &Counts::vector_repeats, &Counts::bank_conflict_cycles,
        &Counts::scalar_ub_accesses, &Counts::scalar_gm_accesses, &Counts::dma_calls,
        &Counts::dma_bursts, &Counts::dma_bytes, &Counts::syncs}) {
    total.*count += block.*count;
  }
}

void renumber(Recording& block, const std::vector<std::uint32_t>& numbers) {
  for (Step& step : block.steps) {
    step.issue_line = numbers[step.issue_line];
    step.line = numbers[step.line];
  }
  for (Transfer& transfer : block.transfers) transfer.line = numbers[transfer.line];
}

/// Makes one list of the lines of all blocks.
void merge_lines(std::span<Recording> blocks, double cores, std::vector<LineCost>& merged) {
  // Looking up a site can be slow, and several may turn out to be one line.
  std::map<std::tuple<const char*, std::uintptr_t, const char*, Pipe>, std::uint32_t> by_site;
  std::map<std::tuple<std::string, int, std::string, Pipe>, std::uint32_t> by_text;
  for (Recording& block : blocks) {
    std::vector<std::uint32_t> numbers;
    for (const RecordedLine& line : block.lines) {
      const auto [known, is_new_site] =
          by_site.try_emplace({line.site.file(), line.site.position(), line.name, line.pipe});
      if (is_new_site) {
        const SourceLine source = line_of(line.site);
        const auto [entry, is_new] =
            by_text.try_emplace({source.file, source.line, line.name, line.pipe}, merged.size());
        if (is_new) merged.push_back({{source.file, source.line}, line.name, line.pipe});
        known->second = entry->second;
      }
      numbers.push_back(known->second);
      merged[known->second].calls += line.calls;
      merged[known->second].microseconds += line.microseconds / cores;
    }
    renumber(block, numbers);
  }
}

/// Puts the costliest first.
void rank_lines(std::span<Recording> blocks, Profile& profile) {
  std::vector<LineCost> lines = std::exchange(profile.lines, {});
  std::multimap<double, std::size_t, std::greater<>> by_cost;
  for (std::size_t i = 0; i < lines.size(); ++i) by_cost.emplace(lines[i].microseconds, i);
  std::vector<std::uint32_t> ranks(lines.size());
  for (const auto& [cost, i] : by_cost) {
    ranks[i] = profile.lines.size();
    profile.lines.push_back(std::move(lines[i]));
  }
  for (Recording& block : blocks) renumber(block, ranks);
  for (Stall& stall : profile.stalls) {
    stall.line = ranks[stall.line];
    stall.cause = ranks[stall.cause];
  }
}

/// Charges work and stalls to lines and pipes.
class Accountant final : public Observer {
 public:
  explicit Accountant(Profile& profile)
      : profile_(profile),
        share_(1 / static_cast<double>(profile.cores.size())),
        stalls_of_(profile.lines.size()) {}

  void on_issue(std::size_t core, const Span& span) override { add_busy(core, Pipe::scalar, span); }

  void on_work(std::size_t core, Pipe pipe, const Span& span) override {
    add_busy(core, pipe, span);
    profile_.lines[span.line].microseconds += span.busy_us * share_;
  }

  void on_stall(std::size_t /*core*/, const FlagWait& wait) override {
    stall_for(wait).microseconds += (wait.end_us - wait.begin_us) * share_;
  }

 private:
  void add_busy(std::size_t core, Pipe pipe, const Span& span) {
    profile_.cores[core].pipes[index_of(pipe)].busy_us += span.busy_us;
    profile_.busy_us[index_of(pipe)] += span.busy_us * share_;
  }

  Stall& stall_for(const FlagWait& wait) {
    for (const std::size_t index : stalls_of_[wait.line]) {
      Stall& known = profile_.stalls[index];
      if (known.cause == wait.cause && known.pipe == wait.pipe) return known;
    }
    stalls_of_[wait.line].push_back(profile_.stalls.size());
    return profile_.stalls.emplace_back(Stall{wait.line, wait.cause, wait.pipe});
  }

  Profile& profile_;
  double share_;
  std::vector<std::vector<std::size_t>> stalls_of_;
};

Bound bound_of(const Profile& profile) {
  constexpr double kSaturated = 0.7;
  const double running = profile.microseconds - profile.launch_us;
  if (running < profile.launch_us) return Bound::launch;
  const CoreTimeline& slowest = *std::ranges::max_element(profile.cores, {}, &CoreTimeline::end_us);
  const auto busy = [&](Pipe pipe) { return slowest.pipes[index_of(pipe)].busy_us; };
  // A DMA pipe also counts as busy while it queues for the memory, so it is blamed last.
  for (const auto& [time, bound] :
       {std::max({std::pair(busy(Pipe::scalar), Bound::scalar),
                  {busy(Pipe::vector), Bound::vector},
                  {profile.hbm_busy_us, Bound::hbm},
                  {profile.l2_busy_us, Bound::l2}}),
        std::max({std::pair(busy(Pipe::mte2), Bound::mte2), {busy(Pipe::mte3), Bound::mte3}})}) {
    if (time >= kSaturated * running) return bound;
  }
  return Bound::waiting;
}

}  // namespace

Roofline roofline_of(std::uint64_t bytes_read, std::uint64_t bytes_written, const Costs& costs) {
  Roofline roofline = {bytes_read, bytes_written};
  roofline.hbm_bytes = bytes_read + bytes_written - std::min(bytes_written, costs.l2_bytes);
  roofline.launch_us = costs.launch_us;
  roofline.hbm_us = static_cast<double>(roofline.hbm_bytes) / costs.hbm_bandwidth;
  roofline.l2_us = static_cast<double>(bytes_read + bytes_written) / costs.l2_bandwidth;
  roofline.microseconds = roofline.launch_us + std::max(roofline.hbm_us, roofline.l2_us);
  return roofline;
}

void summarise(std::span<Recording> blocks, int cores, const Costs& costs, MemorySystem& memory,
               Profile& profile) {
  for (const Recording& block : blocks) {
    add_counts(block.counts, profile.counts);
    profile.complete = profile.complete && block.returned;
  }
  profile.cores.resize(std::min<std::size_t>(cores, blocks.size()));
  merge_lines(blocks, static_cast<double>(profile.cores.size()), profile.lines);
  Accountant accountant(profile);
  memory.begin_launch(profile);
  const std::vector<double> ends = replay(blocks, cores, costs, memory, accountant);
  for (std::size_t i = 0; i < ends.size(); ++i) {
    profile.cores[i].end_us = ends[i];
    profile.microseconds = std::max(profile.microseconds, ends[i]);
  }
  rank_lines(blocks, profile);
  profile.bound = bound_of(profile);
}

}  // namespace timing
}  // namespace tilecast_sim
