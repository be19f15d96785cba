#include "base/cache_trim.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdlib>
#include <stdexcept>
#include <tuple>
#include <vector>

namespace tilecast {
namespace {

namespace fs = std::filesystem;
using Path = fs::path;

std::uintmax_t most_cached_bytes() {
  const char* given = std::getenv("TILECAST_CACHE_MIB");
  const std::string_view text = given != nullptr && *given != '\0' ? given : "1024";
  std::uint32_t mib = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), mib);
  if (error != std::errc() || end != text.data() + text.size()) {
    throw std::invalid_argument("TILECAST_CACHE_MIB must be a whole number, not '" +
                                std::string(text) + "'");
  }
  return std::uintmax_t{mib} << 20;
}

/// A missing file gives the earliest time.
fs::file_time_type last_use(const Path& file) {
  std::error_code missing;
  return fs::last_write_time(file, missing);
}

bool is_idle(const Path& file) {
  return last_use(file) < fs::file_time_type::clock::now() - std::chrono::hours(1);
}

/// The user may keep other things in the folder.
bool is_entry(const Path& folder) {
  const std::string name = folder.stem();
  return name.size() == 32 && name.find_first_not_of("0123456789abcdef") == std::string::npos;
}

/// Other processes add and remove files meanwhile, so this is an estimate.
std::uintmax_t bytes_in(const Path& folder) {
  std::uintmax_t bytes = 0;
  std::error_code gone;
  for (fs::recursive_directory_iterator at(folder, gone); at != end(at); at.increment(gone)) {
    struct stat status {};
    if (lstat(at->path().c_str(), &status) == 0) bytes += status.st_size;
  }
  return bytes;
}

bool remove_if_idle(const Path& entry) {
  const int lock = open((entry / "lock").c_str(), O_RDWR | O_CLOEXEC);
  if (lock < 0) return false;
  bool is_removed = false;
  if (flock(lock, LOCK_EX | LOCK_NB) == 0 && is_idle(entry / "lock")) {
    // Under its own name, an entry is whole or absent.
    const Path doomed = Path(entry).replace_extension(std::to_string(getpid()));
    std::error_code error;
    fs::rename(entry, doomed, error);
    is_removed = !error;
    if (is_removed) fs::remove_all(doomed, error);
  }
  close(lock);
  return is_removed;
}

}  // namespace

void note_use(const Path& file) { utimensat(AT_FDCWD, file.c_str(), nullptr, 0); }

void trim_entry(const Path& entry, std::string_view kept) {
  std::error_code ignored;
  for (const fs::directory_entry& each : fs::directory_iterator(entry)) {
    const Path& file = each.path();
    const bool is_result = file.filename() != "lock" && file.filename() != kept;
    if (is_result && is_idle(file)) fs::remove(file, ignored);
  }
}

void trim_cache(const Path& root) {
  std::vector<std::tuple<fs::file_time_type, Path, std::uintmax_t>> entries;
  std::uintmax_t total = 0;
  for (const fs::directory_entry& each : fs::directory_iterator(root)) {
    const Path& entry = each.path();
    if (!is_entry(entry)) continue;
    const std::uintmax_t bytes = bytes_in(entry);
    entries.emplace_back(last_use(entry / "lock"), entry, bytes);
    total += bytes;
  }
  std::ranges::sort(entries);
  const std::uintmax_t most = most_cached_bytes();
  for (const auto& [time, entry, bytes] : entries) {
    if (total > most && remove_if_idle(entry)) total -= bytes;
  }
}

}  // namespace tilecast
