// How profiles pass between processes. When TILECAST_SIM_PROFILE names a file, the simulator
// appends the profile of each launch to it. The format is private.
#pragma once

#include <string>

#include "sim/listeners/timing/profile.h"

namespace tilecast_sim {

/// Throws std::runtime_error if the file cannot be written.
void append_profile(const std::string& path, const Profile& profile);

/// Throws std::runtime_error if the file cannot be read, or is not such a file. An empty one has no
/// profiles.
void read_profiles(const std::string& path, const ProfileSink& sink);

}  // namespace tilecast_sim
