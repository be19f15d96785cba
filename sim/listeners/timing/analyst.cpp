#include "sim/listeners/timing/analyst.h"

#include <algorithm>
#include <optional>

#include "sim/device/machine/source_line.h"
#include "sim/listeners/timing/advice/advice.h"
#include "sim/listeners/timing/summary.h"
#include "sim/listeners/timing/timeline.h"

namespace tilecast_sim::timing {
namespace {

constexpr std::size_t kMostPrecedents = 1024;
constexpr std::size_t kEnoughSpans = 500000;

std::vector<UbRegion> map_of_ub(std::span<const Recording> blocks) {
  const auto used = [](const Recording& block) { return block.footprints.used_ub_bytes(); };
  const auto narrow = [](std::uint64_t bytes) { return static_cast<std::uint32_t>(bytes); };
  std::vector<UbRegion> regions;
  for (const auto& region : std::ranges::max_element(blocks, {}, used)->footprints.regions) {
    const SourceLine source = line_of(region.site);
    const UbRegion made = {{source.file, source.line}, region.role,
                           narrow(region.bytes.begin), narrow(region.bytes.size()),
                           narrow(region.used.begin),  narrow(region.used.size())};
    regions.insert(std::ranges::upper_bound(regions, made.begin, {}, &UbRegion::begin), made);
  }
  return regions;
}

}  // namespace

void Analyst::complete(Detail detail, std::span<Recording> blocks, int cores, const Costs& costs,
                       MemorySystem& memory, Profile& profile) {
  if (detail == Detail::times || blocks.empty())
    return summarise(blocks, cores, costs, memory, profile);
  std::uint64_t steps = 0;
  for (const Recording& block : blocks) steps += block.steps.size();
  const std::uint64_t origin =
      std::hash<std::string>()(profile.kernel + profile.place.file) + profile.place.line;
  if (precedents_.size() == kMostPrecedents) precedents_.clear();
  Precedent& precedent = precedents_[{origin, blocks.size(), steps, profile.roofline.bytes_read,
                                      profile.roofline.bytes_written}];
  const bool is_new = precedent.launches < 2;
  const bool has_room = detail == Detail::timeline && spans_ < kEnoughSpans;
  std::optional<MemorySystem> before;
  if (is_new || has_room) before.emplace(memory);

  summarise(blocks, cores, costs, memory, profile);
  profile.is_too_long_for_advice = steps > kMostStepsForAdvice;
  if (!profile.is_too_long_for_advice) profile.ub = map_of_ub(blocks);
  if (before) {
    const Rehearsal rehearsal = {blocks, cores, costs, *before};
    if (is_new && profile.complete && !profile.is_too_long_for_advice) {
      precedent.advice = advise(rehearsal, profile);
    }
    double& slowest_us = slowest_us_[origin];
    if (has_room || (detail == Detail::timeline && profile.microseconds > slowest_us)) {
      slowest_us = std::max(slowest_us, profile.microseconds);
      spans_ += draw_timeline(rehearsal, profile);
    }
  }
  if (is_new) ++precedent.launches;
  profile.advice = precedent.advice;
}

}  // namespace tilecast_sim::timing
