#include "sim/listeners/timing/profile_file.h"

#include <algorithm>
#include <fstream>

#include "base/files.h"
#include "base/serialise.h"

namespace tilecast_sim {
namespace {

/// Starts each profile, and its size follows. Change it whenever the structs change.
constexpr std::string_view kMark = "tilecast profile 2\n";

struct ProfileFields {
  static auto of(Profile& p) {
    return std::tie(p.kernel, p.place, p.chip, p.blocks, p.complete, p.microseconds, p.launch_us,
                    p.median_error, p.ninth_decile_error, p.roofline, p.bound, p.busy_us,
                    p.hbm_busy_us, p.l2_busy_us, p.counts, p.lines, p.cores, p.stalls,
                    p.is_too_long_for_advice, p.advice, p.ub_bytes, p.ub, p.has_timeline);
  }
  static auto of(Place& p) { return std::tie(p.file, p.line); }
  static auto of(LineCost& c) { return std::tie(c.place, c.name, c.pipe, c.calls, c.microseconds); }
  static auto of(CoreTimeline& c) { return std::tie(c.end_us, c.like, c.waits, c.pipes); }
  static auto of(Stall& s) { return std::tie(s.line, s.cause, s.pipe, s.microseconds); }
  static auto of(Advice& a) { return std::tie(a.kind, a.place, a.message, a.saves_us); }
  static auto of(UbRegion& r) {
    return std::tie(r.place, r.role, r.begin, r.bytes, r.used_begin, r.used_bytes);
  }
  static auto of(FlagWait& w) {
    return std::tie(w.begin_us, w.end_us, w.line, w.set_line, w.cause, w.pipe, w.from);
  }
  static auto of(Track& t) { return std::tie(t.busy_us, t.spans); }
  static auto of(Span& s) { return std::tie(s.begin_us, s.end_us, s.busy_us, s.calls, s.line); }
};

using ProfileReader = tilecast::Deserialiser<ProfileFields>;

Profile next_profile(ProfileReader& reader) {
  auto profile = reader.next<Profile>();
  reader.require(reader.is_done() && profile.bound <= Bound::waiting);
  const std::size_t lines = profile.lines.size();
  for (const LineCost& line : profile.lines) reader.require(line.pipe <= Pipe::mte3);
  for (const Stall& stall : profile.stalls) {
    reader.require(std::max(stall.line, stall.cause) < lines && stall.pipe <= Pipe::mte3);
  }
  for (const CoreTimeline& core : profile.cores) {
    reader.require(core.like < profile.cores.size());
    for (const FlagWait& wait : core.waits) {
      reader.require(std::max({wait.line, wait.set_line, wait.cause}) < lines &&
                     std::max(wait.pipe, wait.from) <= Pipe::mte3);
    }
    for (const Track& track : core.pipes) {
      for (const Span& span : track.spans) reader.require(span.line < lines);
    }
  }
  return profile;
}

/// Fewer, if the file ends first. A damaged size costs no more memory than the file can fill.
std::string next_bytes(std::istream& file, std::uint64_t size) {
  constexpr std::uint64_t kPiece = 1 << 20;
  std::string bytes;
  while (file && bytes.size() < size) {
    const std::size_t had = bytes.size();
    bytes.resize(had + std::min(size - had, kPiece));
    file.read(&bytes[had], static_cast<std::streamsize>(bytes.size() - had));
    bytes.resize(had + file.gcount());
  }
  return bytes;
}

}  // namespace

void append_profile(const std::string& path, const Profile& profile) {
  std::string body;
  tilecast::serialise<ProfileFields>(body, profile);
  std::string bytes(kMark);
  tilecast::serialise<ProfileFields>(bytes, std::uint64_t{body.size()});
  tilecast::append_to_file(path, bytes + body);
}

void read_profiles(const std::string& path, const ProfileSink& sink) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read '" + path + "'");
  const std::string complaint = path + " is not a whole file of profiles";
  while (file.peek() != std::ifstream::traits_type::eof()) {
    const std::string head = next_bytes(file, kMark.size() + sizeof(std::uint64_t));
    ProfileReader reader(head, complaint);
    reader.require(reader.take(kMark.size()) == kMark);
    const std::string body = next_bytes(file, reader.next<std::uint64_t>());
    reader = {body, complaint};
    sink(next_profile(reader));
  }
}

}  // namespace tilecast_sim
