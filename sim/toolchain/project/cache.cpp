// An entry is a folder named by the command. It holds the list of files that the command last read,
// and results named by those files' content, each beside its own digest. A result appears by a
// rename.
#include "sim/toolchain/project/cache.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <tuple>

#include "base/cache.h"
#include "base/cache_trim.h"
#include "base/files.h"
#include "base/interruption.h"
#include "sim/toolchain/driver/host.h"
#include "sim/toolchain/project/header_search.h"

namespace tilecast_sim::project {
namespace {

namespace fs = std::filesystem;
using tilecast::digest_of;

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

std::tuple<time_t, long> time_of_change(const Path& file) {
  struct stat status {};
  stat(file.c_str(), &status);
  return {status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

}  // namespace

Cache::Cache(Words tools) : root_(tilecast::cache_root()), tools_(std::move(tools)) {}

Path Cache::folder_of(const Words& files) const { return tilecast::cached_folder(root_, files); }

Built Cache::build(const Words& command, const char* extension, bool compiles) const {
  const Path entry = root_ / digest_of({digest_of(tools_), digest_of(command)});
  const tilecast::EntryLock lock(entry);
  const Path rule = entry / "inputs.d";
  Paths watched;
  const auto look_up = [&] {
    Paths inputs = fs::exists(rule) ? prerequisites(tilecast::read_file(rule)) : Paths();
    watched = headers_in_reach(command, inputs);
    const std::string name =
        digest_of({tilecast::digest_of_files(inputs), digest_of({watched.begin(), watched.end()})});
    watched.insert(watched.end(), inputs.begin(), inputs.end());
    return Built{entry / (name + extension), std::move(inputs)};
  };
  if (Built known = look_up(); tilecast::is_intact(known.file)) {
    tilecast::note_use(known.file);
    tilecast::note_use(driver::remarks_file(known.file));
    tilecast::note_use(tilecast::seal_of(known.file));
    return known;
  }
  tilecast::trim_entry(entry, rule.filename().string());
  tilecast::trim_cache(root_);

  // A compiler whose parent was killed may still be writing, so each attempt has its own names.
  const Path partial = entry / fmt::format("partial-{}{}", getpid(), extension);
  const Path partial_rule = Path(partial).replace_extension(".d");
  tilecast::write_file(entry / "lock", "building\n");
  const auto start = time_of_change(entry / "lock");
  const tilecast::InterruptionDelay until_tidy;
  Words full = command;
  full.insert(full.end(), {"-o", partial});
  if (compiles) full.insert(full.end(), {"-MD", "-MT", "result", "-MF", partial_rule});
  try {
    driver::run(full, false);
  } catch (...) {
    fs::remove(partial);
    fs::remove(partial_rule);
    throw;
  }
  if (compiles) fs::rename(partial_rule, rule);

  Built built = look_up();
  // What was built from a file that has changed meanwhile must never be found again.
  if (std::ranges::any_of(watched, [&](const Path& f) { return time_of_change(f) > start; })) {
    built.file = entry / fmt::format("once-{}-{}{}", std::get<0>(start), getpid(), extension);
  }
  const Path remarks = driver::remarks_file(partial);
  if (fs::exists(remarks)) fs::rename(remarks, driver::remarks_file(built.file));
  fs::rename(partial, built.file);
  tilecast::seal(built.file);
  return built;
}

}  // namespace tilecast_sim::project
