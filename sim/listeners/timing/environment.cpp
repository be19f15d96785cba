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

Detail detail_from_environment() {
  const char* value = std::getenv("TILECAST_SIM_PROFILE_DETAIL");
  const std::string_view name = value != nullptr ? value : "";
  return name == "timeline" ? Detail::timeline : name == "advice" ? Detail::advice : Detail::times;
}

void save_profile(const Profile& profile) {
  elapsed_us = elapsed_us + profile.microseconds;
  try {
    append_profile(profile_path(), profile);
  } catch (const std::runtime_error& failure) {
    std::fprintf(stderr, "tilecast: %s\n", failure.what());
  }
}

}  // namespace

std::unique_ptr<Listener> profiler_from_environment() {
  if (profile_path().empty()) return nullptr;
  return std::make_unique<Profiler>(detail_from_environment(), save_profile);
}

std::optional<double> modelled_clock() {
  return profile_path().empty() ? std::nullopt : std::optional<double>(elapsed_us);
}

}  // namespace tilecast_sim
