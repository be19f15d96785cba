// Makes the process's one device, with the checks and the timing model listening to it.
#include <pthread.h>

#include "sim/device/machine/announcer.h"
#include "sim/device/machine/device.h"
#include "sim/listeners/checks/checks.h"
#include "sim/listeners/timing/environment.h"

namespace tilecast_sim {

Device& Device::get() {
  // It is never destroyed, since destructors of the user's globals may still call us.
  static Device& device = *[] {
    std::vector<std::unique_ptr<Listener>> listeners = make_checks();
    if (auto profiler = profiler_from_environment()) listeners.push_back(std::move(profiler));
    auto* made = new Device(settings_from_environment(), std::move(listeners));
    // A child must not inherit half a launch. A recursive mutex knows its owner by an id that the
    // child does not have, so there it is made anew.
    pthread_atfork([] { Announcer::get().mutex().lock(); },
                   [] { Announcer::get().mutex().unlock(); },
                   [] { Announcer::get().mutex().unlock(); });
    pthread_atfork([] { get().mutex_.lock(); }, [] { get().mutex_.unlock(); },
                   [] { new (&get().mutex_) std::recursive_mutex; });
    return made;
  }();
  return device;
}

}  // namespace tilecast_sim
