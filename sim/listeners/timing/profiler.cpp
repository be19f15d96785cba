#include "sim/listeners/timing/profiler.h"

#include <cstdio>
#include <mutex>
#include <optional>

#include "sim/device/machine/core.h"
#include "sim/device/machine/source_line.h"
#include "sim/listeners/timing/analyst.h"
#include "sim/listeners/timing/summary.h"

namespace tilecast_sim {

struct Profiler::State {
  const Chip* chip = nullptr;
  std::optional<Pace> trial_pace;
  timing::Costs costs{};
  std::optional<timing::MemorySystem> memory;  ///< Only for a chip that has timing data.
  Detail detail{};
  timing::Analyst analyst;
  ProfileSink sink;
  std::vector<Profile> profiles;

  // Of the launch in progress.
  Profile profile;
  int cores = 0;
  std::vector<timing::Recording> blocks;
  std::atomic<std::uint64_t> steps = 0;
  std::mutex mutex;  ///< For the next two.
  timing::ByteSet read;
  timing::ByteSet written;

  /// As soon as a block ends, since thousands of them may each hold a copy of the same pages.
  void take_bytes(timing::Recording& block) {
    const std::lock_guard guard(mutex);
    read.add(std::exchange(block.read, {}));
    written.add(std::exchange(block.written, {}));
  }
};

Profiler::Profiler(Detail detail, ProfileSink sink) : state_(std::make_unique<State>()) {
  state_->detail = detail;
  state_->sink = std::move(sink);
}

Profiler::Profiler(const Pace& pace) : Profiler() { state_->trial_pace = pace; }

Profiler::~Profiler() = default;

std::vector<Profile> Profiler::take_profiles() { return std::exchange(state_->profiles, {}); }

void Profiler::on_free(const Allocation& allocation) {
  if (state_->memory) state_->memory->drop(allocation.padded);
}

void Profiler::on_copy(Range to, Range /*from*/, Site /*site*/, Findings& /*findings*/) {
  if (state_->memory) state_->memory->drop(to);
}

void Profiler::on_launch(const Launch& launch, const Settings& settings, bool /*again*/) {
  State& state = *state_;
  if (state.chip != settings.chip) {
    state.chip = settings.chip;
    state.memory.reset();
    state.analyst = {};
    if (const auto costs = timing::costs_of(*settings.chip, *launch.architecture)) {
      state.costs = *costs;
      if (state.trial_pace) static_cast<Pace&>(state.costs) = *state.trial_pace;
      if (settings.megahertz != 0) state.costs.cycle_us = 1.0 / settings.megahertz;
      state.memory.emplace(state.costs);
    }
  }
  if (!state.memory) return;
  const SourceLine source = line_of(launch.site);
  state.profile = {};
  state.profile.kernel = launch.kernel;
  state.profile.place = {source.file, source.line};
  state.profile.chip = settings.chip->name;
  state.profile.blocks = launch.blocks;
  state.profile.launch_us = state.costs.launch_us;
  state.profile.median_error = state.costs.median_error;
  state.profile.ninth_decile_error = state.costs.ninth_decile_error;
  state.profile.ub_bytes = launch.architecture->ub_bytes;
  state.cores = settings.cores;
  state.blocks = std::vector<timing::Recording>(launch.blocks);
  state.steps = 0;
  state.read = state.written = {};
}

std::unique_ptr<CoreListener> Profiler::listen_to(Core& core) {
  if (!state_->memory) return nullptr;
  core.records_steps = true;
  timing::Recording& block = state_->blocks[core.index()];
  return timing::make_recorder(
      block, state_->costs, core.scalar_work, state_->steps,
      [this, &block] { state_->take_bytes(block); },
      state_->detail == Detail::times ? nullptr : &core.buffers);
}

void Profiler::on_launch_end(Findings& /*findings*/) {
  State& state = *state_;
  if (!state.memory) return;
  std::vector<timing::Recording> blocks = std::move(state.blocks);
  if (state.steps > timing::kMostSteps) {
    fmt::print(stderr, "tilecast: kernel {} takes over {} steps, so its time is not modelled\n",
               state.profile.kernel, timing::kMostSteps);
    return;
  }
  for (timing::Recording& block : blocks) state.take_bytes(block);
  state.profile.roofline = roofline_of(state.read.size(), state.written.size(), state.costs);
  state.analyst.complete(state.detail, blocks, state.cores, state.costs, *state.memory,
                         state.profile);
  if (state.sink) return state.sink(std::move(state.profile));
  state.profiles.push_back(std::move(state.profile));
}

}  // namespace tilecast_sim
