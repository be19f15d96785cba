#include "base/cache.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cstdlib>
#include <stdexcept>

#include "base/cache_trim.h"
#include "base/files.h"

namespace tilecast {

namespace fs = std::filesystem;
using Path = fs::path;
using Words = std::vector<std::string>;

std::string digest_of(const Words& words) {
  using Wide = __uint128_t;
  Wide hash = Wide{0x6c62272e07bb0142} << 64 | 0x62b821756295c58d;
  for (const std::string& word : words) {
    const std::string sized = std::to_string(word.size()) + ":" + word;
    for (const char *at = sized.data(), *end = at + sized.size(); at != end; ++at) {
      hash = (hash ^ static_cast<unsigned char>(*at)) * (Wide{1} << 88 | 0x13b);
    }
  }
  std::string digits(32, '0');
  for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit, hash >>= 4) {
    *digit = "0123456789abcdef"[static_cast<int>(hash & 15)];
  }
  return digits;
}

std::string digest_of_files(const std::vector<Path>& files) {
  Words words;
  for (const Path& file : files) {
    words.push_back(file);
    std::error_code unreadable;
    words.push_back(fs::is_regular_file(file, unreadable) ? digest_of({read_file(file)})
                                                          : "missing");
  }
  return digest_of(words);
}

Path cache_root() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return Path(value != nullptr ? value : "");
  };
  if (const Path own = variable("TILECAST_CACHE"); !own.empty()) return fs::absolute(own);
  if (const Path xdg = variable("XDG_CACHE_HOME"); xdg.is_absolute()) return xdg / "tilecast";
  if (const Path home = variable("HOME"); home.is_absolute()) return home / ".cache/tilecast";
  throw std::invalid_argument("there is no home folder for the build cache; set TILECAST_CACHE");
}

EntryLock::EntryLock(const Path& entry) {
  while (!take(entry)) {
  }
  note_use(entry / "lock");
}

/// False if the entry was trimmed away meanwhile.
bool EntryLock::take(const Path& entry) {
  std::error_code unmade;
  if (fs::is_regular_file(entry, unmade)) fs::remove(entry, unmade);
  fs::create_directories(entry, unmade);
  file_ = Descriptor();
  file_ = Descriptor(open((entry / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!file_.is_open() && errno == ENOENT && !unmade && !fs::exists(entry)) return false;
  if (!file_.is_open() || flock(file_.get(), LOCK_EX) != 0) {
    throw std::system_error(unmade ? unmade : std::error_code(errno, std::generic_category()),
                            "cannot write to the build cache '" + entry.parent_path().string() +
                                "' (TILECAST_CACHE moves it)");
  }
  struct stat held {};
  struct stat named {};
  return fstat(file_.get(), &held) == 0 && stat((entry / "lock").c_str(), &named) == 0 &&
         held.st_ino == named.st_ino;
}

bool holds(const Path& file, const std::string& text) {
  std::error_code unreadable;
  return fs::file_size(file, unreadable) == text.size() && read_file(file) == text;
}

Path seal_of(const Path& result) { return Path(result) += ".digest"; }

void seal(const Path& result) { write_file(seal_of(result), digest_of_files({result})); }

bool is_intact(const Path& result) { return holds(seal_of(result), digest_of_files({result})); }

Path cached_folder(const Path& root, const Words& files) {
  Path folder = root / digest_of(files);
  const EntryLock lock(folder);
  for (std::size_t i = 0; i < files.size(); i += 2) {
    const Path file = folder / files[i];
    if (holds(file, files[i + 1])) continue;
    fs::create_directories(file.parent_path());
    write_file(folder / "partial", files[i + 1]);
    fs::rename(folder / "partial", file);
  }
  return folder;
}

}  // namespace tilecast
