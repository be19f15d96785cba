// An entry is a folder named by the command. It holds the list of files that the command last read,
// and results named by those files' content. Whatever appears there does so by a rename.
#include "sim/toolchain/project/cache.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <system_error>
#include <tuple>

#include "sim/toolchain/driver/host.h"
#include "sim/toolchain/project/trim.h"

namespace tilecast_sim::project {
namespace {

namespace fs = std::filesystem;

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

/// Makes the folder, keeps other processes out of it, and records its use.
class FolderLock {
 public:
  explicit FolderLock(const Path& folder) {
    while (!take(folder)) close(file_);
    note_use(folder / "lock");
  }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock() { close(file_); }

 private:
  /// False if the folder was trimmed away meanwhile.
  bool take(const Path& folder) {
    std::error_code unmade;
    fs::create_directories(folder, unmade);
    file_ = open((folder / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file_ < 0 && errno == ENOENT && !unmade && !fs::exists(folder)) return false;
    if (file_ < 0 || flock(file_, LOCK_EX) != 0) {
      throw std::system_error(unmade ? unmade : std::error_code(errno, std::generic_category()),
                              "cannot write to the build cache '" + folder.parent_path().string() +
                                  "' (TILECAST_CACHE moves it)");
    }
    struct stat held {};
    struct stat named {};
    return fstat(file_, &held) == 0 && stat((folder / "lock").c_str(), &named) == 0 &&
           held.st_ino == named.st_ino;
  }

  int file_ = -1;
};

/// The prerequisites in a rule for make.
Paths prerequisites(const std::string& rule) {
  Paths files;
  std::string name;
  for (std::size_t i = rule.find(": ") + 1; i < rule.size(); ++i) {
    const std::string_view pair = std::string_view(rule).substr(i, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      name += rule[++i];
    } else if (rule[i] != ' ' && rule[i] != '\n' && pair != "\\\n") {
      name += rule[i];
    } else if (!name.empty()) {
      files.emplace_back(name);
      name.clear();
    }
  }
  return files;
}

std::string digest_of_files(const Paths& files) {
  Words words;
  for (const Path& file : files) {
    words.push_back(file);
    words.push_back(fs::is_regular_file(file) ? digest_of({driver::read_file(file)}) : "missing");
  }
  return digest_of(words);
}

std::tuple<time_t, long> time_of_change(const Path& file) {
  struct stat status {};
  stat(file.c_str(), &status);
  return {status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

}  // namespace

std::string digest_of(const Words& words) {
  using Wide = __uint128_t;
  Wide hash = Wide{0x6c62272e07bb0142} << 64 | 0x62b821756295c58d;
  for (const std::string& word : words) {
    const std::string sized = std::to_string(word.size()) + ":" + word;
    for (const char *at = sized.data(), *end = at + sized.size(); at != end; ++at) {
      hash = (hash ^ static_cast<unsigned char>(*at)) * (Wide{1} << 88 | 0x13b);
    }
  }
  return fmt::format("{:016x}{:016x}", static_cast<std::uint64_t>(hash >> 64),
                     static_cast<std::uint64_t>(hash));
}

Cache::Cache(Words tools) : root_(cache_root()), tools_(std::move(tools)) {}

Path Cache::folder_of(const Words& files) const {
  Path folder = root_ / digest_of(files);
  const FolderLock lock(folder);
  for (std::size_t i = 0; i < files.size(); i += 2) {
    const Path file = folder / files[i];
    if (fs::exists(file)) continue;
    fs::create_directories(file.parent_path());
    driver::write_file(folder / "partial", files[i + 1]);
    fs::rename(folder / "partial", file);
  }
  return folder;
}

Built Cache::build(const Words& command, const char* extension, bool compiles) const {
  const Path entry = root_ / digest_of({digest_of(tools_), digest_of(command)});
  const FolderLock lock(entry);
  const Path rule = entry / "inputs.d";
  const auto look_up = [&] {
    Paths inputs = fs::exists(rule) ? prerequisites(driver::read_file(rule)) : Paths();
    return Built{entry / (digest_of_files(inputs) + extension), std::move(inputs)};
  };
  if (Built known = look_up(); fs::exists(known.file)) {
    note_use(known.file);
    return known;
  }
  trim_entry(entry);
  trim_cache(root_);

  // A compiler whose parent was killed may still be writing, so each attempt has its own names.
  const Path partial = entry / fmt::format("partial-{}{}", getpid(), extension);
  const Path partial_rule = Path(partial).replace_extension(".d");
  driver::write_file(entry / "lock", "building\n");
  const auto start = time_of_change(entry / "lock");
  Words full = command;
  full.insert(full.end(), {"-o", partial});
  if (compiles) full.insert(full.end(), {"-MD", "-MT", "result", "-MF", partial_rule});
  try {
    driver::run(full, false);
  } catch (...) {
    fs::remove(partial_rule);
    throw;
  }
  if (compiles) fs::rename(partial_rule, rule);

  Built built = look_up();
  // What was built from a file that has changed meanwhile must never be found again.
  if (std::ranges::any_of(built.inputs, [&](const Path& f) { return time_of_change(f) > start; })) {
    built.file = entry / fmt::format("once-{}-{}{}", std::get<0>(start), getpid(), extension);
  }
  fs::rename(partial, built.file);
  return built;
}

}  // namespace tilecast_sim::project
