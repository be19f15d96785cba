#include "sim/listeners/timing/advice/study.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "sim/device/machine/source_line.h"

namespace tilecast_sim::timing {

Study::Study(const Rehearsal& rehearsal, const Profile& profile)
    : rehearsal_(rehearsal), profile_(profile), stall_us_(profile.lines.size()) {
  for (const Stall& stall : profile.stalls) stall_us_[stall.line] += stall.microseconds;
}

double Study::saving(std::span<const Recording> changed) const {
  Observer nobody;
  return profile_.microseconds - rehearsal_.run(changed, nobody);
}

double Study::saving(const Change& change) const {
  std::vector<Recording> changed;
  changed.reserve(blocks().size());
  for (const Recording& block : blocks()) changed.push_back(change(block));
  return saving(changed);
}

bool Study::matters(double saves_us) const {
  constexpr double kLeastShare = 0.05;
  constexpr double kLeastUs = 0.5;
  return saves_us >= std::max(kLeastShare * profile_.microseconds, kLeastUs);
}

void Study::offer(const char* kind, const Place& place, std::string message, double saves_us) {
  if (!matters(saves_us)) return;
  const auto at = std::ranges::upper_bound(advice_, saves_us, std::greater(), &Advice::saves_us);
  advice_.insert(at, {kind, place, std::move(message), saves_us});
}

void Study::offer(const char* kind, const Suspects& lines, std::string message, double saves_us) {
  constexpr double kLeastShare = 0.05;
  std::multimap<double, std::uint32_t, std::greater<>> by_weight;
  for (const auto& [index, weight] : lines) by_weight.emplace(weight, index);
  std::vector<Place> places;
  for (const auto& [weight, index] : by_weight) {
    if (weight >= kLeastShare * by_weight.begin()->first) places.push_back(line(index).place);
  }
  offer(kind, places, std::move(message), saves_us);
}

void Study::offer(const char* kind, const std::vector<Place>& places, std::string message,
                  double saves_us) {
  constexpr std::size_t kMostNamed = 8;
  if (places.empty()) return;
  const Place& first = places.front();
  std::set<std::pair<std::string, int>> others;
  for (const Place& place : places) {
    if (others.size() < kMostNamed && (place.file != first.file || place.line != first.line)) {
      others.emplace(place.file, place.line);
    }
  }
  std::string list;
  for (const auto& [file, number] : others) {
    const std::string prefix = file == first.file ? "" : file.substr(file.rfind('/') + 1) + ":";
    list += fmt::format("{}{}{}", list.empty() ? "" : ", ", prefix, number);
  }
  if (!list.empty())
    message += fmt::format(" Do the same at source line{} {}.", others.size() > 1 ? "s" : "", list);
  offer(kind, first, std::move(message), saves_us);
}

std::string size_text(std::uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} bytes", bytes);
  return fmt::format("{:.4g} KiB", std::round(static_cast<double>(bytes) / 102.4) / 10);
}

Place place_of(Site site) {
  const SourceLine source = line_of(site);
  return {source.file, source.line};
}

}  // namespace tilecast_sim::timing
