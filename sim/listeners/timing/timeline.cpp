#include "sim/listeners/timing/timeline.h"

#include <algorithm>
#include <cmath>

#include "sim/listeners/timing/track_builder.h"

namespace tilecast_sim::timing {
namespace {

/// Cores start one after another and queue for the memory, so they never take quite the same time.
bool are_alike(const CoreTimeline& a, const CoreTimeline& b, double running_us) {
  const double slack = std::max(0.1 * running_us, 0.5);
  for (std::size_t i = 0; i < kPipes; ++i) {
    const double first = a.pipes[i].busy_us;
    const double second = b.pipes[i].busy_us;
    if (std::abs(first - second) > slack || (first == 0) != (second == 0)) return false;
  }
  return std::abs(a.end_us - b.end_us) <= slack;
}

/// Gives the number of groups.
std::size_t fold_cores(Profile& profile) {
  std::vector<std::uint32_t> firsts;
  for (std::uint32_t i = 0; i < profile.cores.size(); ++i) {
    const auto first = std::ranges::find_if(firsts, [&](std::uint32_t other) {
      return are_alike(profile.cores[i], profile.cores[other],
                       profile.microseconds - profile.launch_us);
    });
    profile.cores[i].like = first != firsts.end() ? *first : firsts.emplace_back(i);
  }
  return firsts.size();
}

class Painter final : public Observer {
 public:
  Painter(std::vector<CoreTimeline>& cores, std::size_t groups)
      : cores_(cores), single_calls_(kMostSingleCalls / kPipes / groups) {
    const std::size_t merged = std::max<std::size_t>(1, kMostSpans / kPipes / cores.size());
    for (std::size_t i = 0; i < cores.size(); ++i) {
      tracks_.insert(tracks_.end(), kPipes, {cores[i].like == i ? single_calls_ : 0, merged});
    }
  }

  void on_issue(std::size_t core, const Span& span) override { on_work(core, Pipe::scalar, span); }

  void on_work(std::size_t core, Pipe pipe, const Span& span) override {
    track(core, index_of(pipe)).add(span);
  }

  void on_stall(std::size_t core, const FlagWait& wait) override {
    // Within a barrier, the pipe is still at work.
    if (wait.from == wait.pipe && wait.pipe != Pipe::scalar) return;
    std::vector<FlagWait>& waits = cores_[core].waits;
    if (track(core, index_of(wait.pipe)).keeps_next() && waits.size() < single_calls_)
      waits.push_back(wait);
  }

  std::size_t finish() {
    std::size_t spans = 0;
    for (std::size_t core = 0; core < cores_.size(); ++core) {
      for (std::size_t pipe = 0; pipe < kPipes; ++pipe) {
        spans += (cores_[core].pipes[pipe].spans = track(core, pipe).finish()).size();
      }
    }
    return spans;
  }

 private:
  TrackBuilder& track(std::size_t core, std::size_t pipe) { return tracks_[core * kPipes + pipe]; }

  std::vector<CoreTimeline>& cores_;
  std::size_t single_calls_;
  std::vector<TrackBuilder> tracks_;
};

}  // namespace

std::size_t draw_timeline(const Rehearsal& rehearsal, Profile& profile) {
  Painter painter(profile.cores, fold_cores(profile));
  rehearsal.run(rehearsal.blocks, painter);
  profile.has_timeline = true;
  return painter.finish();
}

}  // namespace tilecast_sim::timing
