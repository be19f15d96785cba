// What all kinds of advice share.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "sim/listeners/timing/replay.h"

namespace tilecast_sim::timing {

using Kind = Step::Kind;

/// Some of a profile's lines, each with a weight.
using Suspects = std::map<std::uint32_t, double>;

class Study {
 public:
  using Change = std::function<Recording(const Recording&)>;

  Study(const Rehearsal& rehearsal, const Profile& profile);

  std::span<const Recording> blocks() const { return rehearsal_.blocks; }
  int cores() const { return rehearsal_.cores; }
  const Costs& costs() const { return rehearsal_.costs; }
  const Profile& profile() const { return profile_; }
  const LineCost& line(std::uint32_t index) const { return profile_.lines[index]; }
  double stall_us(std::uint32_t line) const { return stall_us_[line]; }

  /// The modelled microseconds that the launch saves with these blocks, or with a change to each.
  double saving(std::span<const Recording> changed) const;
  double saving(const Change& change) const;

  /// Smaller savings are within the model's error, and not worth an author's time.
  bool matters(double saves_us) const;

  /// Keeps the advice if its saving matters.
  void offer(const char* kind, const Place& place, std::string message, double saves_us);
  /// At the heaviest of the lines. The message goes on to name the others.
  void offer(const char* kind, const Suspects& lines, std::string message, double saves_us);
  void offer(const char* kind, const std::vector<Place>& places, std::string message,
             double saves_us);

  std::vector<Advice> take_advice() { return std::move(advice_); }

 private:
  const Rehearsal& rehearsal_;
  const Profile& profile_;
  std::vector<double> stall_us_;
  std::vector<Advice> advice_;
};

/// As in "512 bytes" or "1.5 KiB".
std::string size_text(std::uint64_t bytes);

Place place_of(Site site);

// Each of these offers the advice of one file.
void study_tiles(Study& study);
void study_copies(Study& study);
void study_overlap(Study& study);
void study_barriers(Study& study);
void study_computation(Study& study);
void study_rows(Study& study);
void study_cores(Study& study);

}  // namespace tilecast_sim::timing
