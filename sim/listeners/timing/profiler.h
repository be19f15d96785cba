// The timing model, as a listener:
//
//   Profiler profiler;
//   Device::get().add_listener(profiler);
//   ... launches ...
//   Device::get().remove_listener(profiler);
//   std::vector<Profile> profiles = profiler.take_profiles();
#pragma once

#include <memory>
#include <vector>

#include "sim/device/machine/listener.h"
#include "sim/listeners/timing/profile.h"

namespace tilecast_sim {

/// L2 starts cold, and stays warm between the launches that one profiler hears.
class Profiler : public Listener {
 public:
  /// With a `sink`, each profile goes there as its launch ends, and none is kept.
  explicit Profiler(Detail detail = Detail::times, ProfileSink sink = {});
  /// For fitting the model: these constants stand in for those of the architecture's table.
  explicit Profiler(const Pace& pace);
  ~Profiler() override;

  /// One for each launch since the last call, if its architecture has timing data.
  std::vector<Profile> take_profiles();

  void on_free(const Allocation& allocation) override;
  void on_copy(Range to, Range from, Site site, Findings& findings) override;
  void on_launch(const Launch& launch, const Settings& settings, bool again) override;
  std::unique_ptr<CoreListener> listen_to(Core& core) override;
  void on_launch_end(Findings& findings) override;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tilecast_sim
