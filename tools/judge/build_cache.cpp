#include "tools/judge/build_cache.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "base/cache.h"
#include "base/cache_trim.h"

namespace tilecast::judge {
namespace {

namespace fs = std::filesystem;

/// Changes with the toolkit and with the choice of compiler. Reading every file would take longer
/// than a small profile does.
std::string stamp_of_tools(const fs::path& toolkit) {
  constexpr auto kFollowLinks = fs::directory_options::follow_directory_symlink;
  std::vector<std::string> words;
  for (const char* part : {"bin", "include", "lib64"}) {
    for (const auto& file : fs::recursive_directory_iterator(toolkit / part, kFollowLinks)) {
      if (!file.is_regular_file()) continue;
      words.push_back(fmt::format("{} {} {}", file.path().string(), file.file_size(),
                                  file.last_write_time().time_since_epoch().count()));
    }
  }
  std::ranges::sort(words);
  for (const char* variable : {"TILECAST_CXX", "CXX"}) {
    const char* value = std::getenv(variable);
    words.emplace_back(value != nullptr ? value : "");
  }
  return digest_of(words);
}

}  // namespace

void build_once(const fs::path& source, const std::string& toolkit, const std::string& architecture,
                const fs::path& library, const std::function<bool()>& compile) {
  const fs::path entry = source.parent_path();
  const fs::path kept = entry / (digest_of({stamp_of_tools(toolkit), architecture}) + ".so");
  const EntryLock lock(entry);
  if (is_intact(kept)) {
    note_use(kept);
    note_use(seal_of(kept));
    fs::copy_file(kept, library);
    return;
  }
  trim_entry(entry, source.filename().string());
  trim_cache(entry.parent_path());
  if (!compile()) return;
  fs::copy_file(library, kept, fs::copy_options::overwrite_existing);
  seal(kept);
}

}  // namespace tilecast::judge
