#include "sim/listeners/timing/environment.h"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "sim/listeners/timing/profile_file.h"
#include "sim/listeners/timing/profiler.h"

namespace tilecast_sim {
namespace {

std::atomic<double> elapsed_us = 0;

const std::string& profile_path() {
  static const std::string& path = *new std::string([] {  // Destructors of globals may launch.
    const char* value = std::getenv("TILECAST_SIM_PROFILE");
    return value != nullptr ? value : "";
  }());
  return path;
}

class FileProfiler final : public Profiler {
 public:
  void on_launch_end(Findings& findings) override {
    Profiler::on_launch_end(findings);
    for (const Profile& profile : take_profiles()) {
      elapsed_us = elapsed_us + profile.microseconds;
      try {
        append_profile(profile_path(), profile);
      } catch (const std::runtime_error& failure) {
        std::fprintf(stderr, "tilecast: %s\n", failure.what());
      }
    }
  }
};

}  // namespace

std::unique_ptr<Listener> profiler_from_environment() {
  return profile_path().empty() ? nullptr : std::make_unique<FileProfiler>();
}

std::optional<double> modelled_clock() {
  return profile_path().empty() ? std::nullopt : std::optional<double>(elapsed_us);
}

}  // namespace tilecast_sim
