#include "sim/listeners/timing/profile_file.h"

#include "base/files.h"
#include "base/serialise.h"

namespace tilecast_sim {
namespace {

/// Starts each profile. Change it whenever the structs change.
constexpr std::string_view kMark = "tilecast profile 1\n";

struct ProfileFields {
  static auto of(Profile& p) {
    return std::tie(p.kernel, p.place, p.chip, p.blocks, p.complete, p.microseconds, p.launch_us,
                    p.roofline, p.bound, p.busy_us, p.hbm_busy_us, p.l2_busy_us, p.counts, p.lines,
                    p.cores);
  }
  static auto of(Place& p) { return std::tie(p.file, p.line); }
  static auto of(LineCost& c) { return std::tie(c.place, c.name, c.pipe, c.calls, c.microseconds); }
  static auto of(CoreTimeline& c) { return std::tie(c.end_us, c.pipes); }
  static auto of(Track& t) { return std::tie(t.busy_us, t.spans); }
  static auto of(Span& s) { return std::tie(s.begin_us, s.end_us, s.busy_us, s.calls, s.line); }
};

using ProfileReader = tilecast::Deserialiser<ProfileFields>;

Profile next_profile(ProfileReader& reader) {
  reader.require(reader.take(kMark.size()) == kMark);
  auto profile = reader.next<Profile>();
  reader.require(profile.bound <= Bound::waiting);
  for (const LineCost& line : profile.lines) reader.require(line.pipe <= Pipe::mte3);
  for (const CoreTimeline& core : profile.cores) {
    for (const Track& track : core.pipes) {
      for (const Span& span : track.spans) reader.require(span.line < profile.lines.size());
    }
  }
  return profile;
}

}  // namespace

void append_profile(const std::string& path, const Profile& profile) {
  std::string bytes(kMark);
  tilecast::serialise<ProfileFields>(bytes, profile);
  tilecast::append_to_file(path, bytes);
}

std::vector<Profile> read_profiles(const std::string& path) {
  const std::string bytes = tilecast::read_file(path);
  ProfileReader reader(bytes, path + " is not a whole file of profiles");
  std::vector<Profile> profiles;
  while (!reader.is_done()) profiles.push_back(next_profile(reader));
  return profiles;
}

}  // namespace tilecast_sim
