#include "sim/device/machine/attempt.h"

#include "sim/device/machine/announcer.h"
#include "sim/device/machine/core.h"
#include "sim/device/machine/in_turns.h"
#include "sim/device/machine/side_by_side.h"

namespace tilecast_sim {
namespace {

/// Blocks that take turns at small tiles leave many ranges, which together are few.
void join_ranges(std::vector<Range>& ranges) {
  std::sort(ranges.begin(), ranges.end(), [](Range a, Range b) { return a.begin < b.begin; });
  std::vector<Range> joined;
  for (const Range range : ranges) {
    if (!joined.empty() && range.begin <= joined.back().end) {
      joined.back() = joined.back() | range;
    } else {
      joined.push_back(range);
    }
  }
  ranges = std::move(joined);
}

}  // namespace

Attempt::Attempt(const Setting& setting) : setting_(setting), blocks_(setting.launch.blocks) {
  const auto hand_over = [this](const Finding& finding) {
    Announcer::get().hold(finding);
    for (Listener* listener : listeners()) listener->on_finding(finding);
  };
  for (Block& block : blocks_) block.findings.watch(hand_over);
  between_blocks_.watch(hand_over);
}

void Attempt::hold_meeting(std::span<Core* const> present) {
  for (Listener* listener : listeners()) listener->on_meeting(blocks_, between_blocks_);

  for (Core* core : present) core->announce(&CoreListener::on_meeting, blocks());
  for (Block& block : blocks_) {
    for (const Traffic& traffic : block.traffic.allocations()) add_footprint(traffic);
    block.traffic.clear();
  }
}

void Attempt::add_footprint(const Traffic& traffic) {
  auto entry = std::find_if(footprints_.begin(), footprints_.end(), [&](const Footprint& known) {
    return known.allocation == traffic.allocation;
  });
  if (entry == footprints_.end()) entry = footprints_.insert(entry, {traffic.allocation, {}, {}});
  const auto append_to = [](std::vector<Range>& ranges) {
    return [&ranges](Range range, const Touch& /*touch*/) {
      if (!ranges.empty() && ranges.back().end == range.begin) {
        ranges.back().end = range.end;
      } else {
        ranges.push_back(range);
      }
    };
  };
  constexpr std::uint64_t kMostPieces = 1024;
  if (traffic.reads.backlog() <= kMostPieces) {
    traffic.reads.settled().for_each(append_to(entry->read));
  } else {
    entry->read.push_back(traffic.read_hull);
  }
  traffic.writes.for_each(append_to(entry->written));
  // A loop around a barrier adds the same ranges for ever.
  if (entry->read.size() + entry->written.size() > 2 * entry->joined + kMostPieces) {
    join_ranges(entry->read);
    join_ranges(entry->written);
    entry->joined = entry->read.size() + entry->written.size();
  }
}

Outcome Attempt::conclude() {
  Outcome outcome;
  for (const Block& block : blocks_) outcome.findings.append(block.findings);
  for (Listener* listener : listeners()) listener->on_launch_end(between_blocks_);
  outcome.findings.append(between_blocks_);
  outcome.findings.drop_outdone_warnings();
  for (Footprint& footprint : footprints_) {
    join_ranges(footprint.read);
    join_ranges(footprint.written);
  }
  outcome.footprints = std::move(footprints_);
  return outcome;
}

Outcome run_launch(const Attempt::Setting& setting) {
  const auto begin = [&](bool again) {
    for (Listener* listener : setting.listeners)
      listener->on_launch(setting.launch, setting.settings, again);
  };
  begin(false);
  if (setting.settings.threads > 1 && setting.launch.blocks > 1) {
    if (std::optional<Outcome> outcome = run_side_by_side(setting)) return std::move(*outcome);
    Announcer::get().begin_again();
    begin(true);
  }
  return run_in_turns(setting);
}

}  // namespace tilecast_sim
