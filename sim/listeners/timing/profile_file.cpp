#include "sim/listeners/timing/profile_file.h"

#include <fmt/core.h>
#include <sys/file.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace tilecast_sim {
namespace {

/// Starts each profile. Change it whenever the structs change.
constexpr std::string_view kMark = "tilecast profile 1\n";

/// Lists the fields once, for both reading and writing.
template <class Archive, class T>
void visit(Archive& archive, T& value) {
  using Plain = std::remove_const_t<T>;
  const auto fields = [&](auto&... all) { (visit(archive, all), ...); };
  if constexpr (std::is_same_v<Plain, Profile>) {
    fields(value.kernel, value.place, value.chip, value.blocks, value.complete, value.microseconds,
           value.launch_us, value.roofline, value.bound, value.busy_us, value.hbm_busy_us,
           value.l2_busy_us, value.counts, value.lines, value.cores);
  } else if constexpr (std::is_same_v<Plain, Place>) {
    fields(value.file, value.line);
  } else if constexpr (std::is_same_v<Plain, LineCost>) {
    fields(value.place, value.name, value.pipe, value.calls, value.microseconds);
  } else if constexpr (std::is_same_v<Plain, CoreTimeline>) {
    fields(value.end_us);
    for (auto& track : value.pipes) fields(track.busy_us, track.spans);
  } else if constexpr (std::is_same_v<Plain, Span>) {
    fields(value.begin_us, value.end_us, value.busy_us, value.calls, value.line);
  } else if constexpr (std::is_trivially_copyable_v<Plain>) {
    archive.plain(value);
  } else {
    archive.sequence(value);
  }
}

struct Writer {
  std::string bytes{kMark};

  template <class T>
  void plain(const T& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }

  template <class T>
  void sequence(const T& items) {
    plain(std::uint64_t{items.size()});
    for (const auto& item : items) visit(*this, item);
  }
};

struct Reader {
  const std::string& path;
  std::string_view rest;

  void require(bool condition) const {
    if (!condition) throw std::runtime_error(path + " is not a whole file of profiles");
  }

  std::string_view take(std::size_t size) {
    require(size <= rest.size());
    return std::exchange(rest, rest.substr(size)).substr(0, size);
  }

  void plain(bool& value) { value = take(1)[0] != 0; }

  template <class T>
  void plain(T& value) {
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
  }

  template <class T>
  void sequence(T& items) {
    std::uint64_t size = 0;
    plain(size);
    for (; size != 0; --size) {
      items.push_back({});
      visit(*this, items.back());
    }
  }

  Profile profile() {
    require(take(kMark.size()) == kMark);
    Profile profile;
    visit(*this, profile);
    require(profile.bound <= Bound::waiting);
    for (const LineCost& line : profile.lines) require(line.pipe <= Pipe::mte3);
    for (const CoreTimeline& core : profile.cores) {
      for (const Track& track : core.pipes) {
        for (const Span& span : track.spans) require(span.line < profile.lines.size());
      }
    }
    return profile;
  }
};

[[noreturn]] void fail(const char* verb, const std::string& path, int error) {
  throw std::runtime_error(fmt::format("cannot {} {}: {}", verb, path, std::strerror(error)));
}

}  // namespace

void append_profile(const std::string& path, const Profile& profile) {
  Writer writer;
  visit(writer, profile);
  std::FILE* file = std::fopen(path.c_str(), "ae");
  if (file == nullptr) fail("write to", path, errno);
  flock(fileno(file), LOCK_EX);  // A program's children append to the same file.
  const bool written = std::fwrite(writer.bytes.data(), writer.bytes.size(), 1, file) == 1;
  if (std::fclose(file) != 0 || !written) fail("write to", path, errno);
}

std::vector<Profile> read_profiles(const std::string& path) {
  std::FILE* file = std::fopen(path.c_str(), "re");
  if (file == nullptr) fail("read", path, errno);
  std::string bytes;
  std::array<char, 1 << 16> chunk{};
  while (std::feof(file) == 0 && std::ferror(file) == 0)
    bytes.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file));
  const int error = std::ferror(file) != 0 ? errno : 0;
  std::fclose(file);
  if (error != 0) fail("read", path, error);

  std::vector<Profile> profiles;
  for (Reader reader = {path, bytes}; !reader.rest.empty();) profiles.push_back(reader.profile());
  return profiles;
}

}  // namespace tilecast_sim
