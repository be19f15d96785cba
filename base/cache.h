// The build cache: a folder of entries, each a folder that is named by a digest. Any number of
// processes may share it. Whatever appears in an entry should do so by a rename.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/posix.h"

namespace tilecast {

/// 128 bits of FNV-1a, in hexadecimal.
std::string digest_of(const std::vector<std::string>& words);

/// Of their names and content. A file may be missing.
std::string digest_of_files(const std::vector<std::filesystem::path>& files);

/// $TILECAST_CACHE, or else tilecast/ in the user's cache folder.
std::filesystem::path cache_root();

/// Makes an entry, keeps other processes out of it, and records its use in its file "lock".
class EntryLock {
 public:
  explicit EntryLock(const std::filesystem::path& entry);

 private:
  bool take(const std::filesystem::path& entry);

  Descriptor file_;
};

/// False if the file is missing or damaged.
bool holds(const std::filesystem::path& file, const std::string& text);

/// A full disk or a crash can leave a file that has its name but not its content. So a finished
/// result gets a seal: a file beside it, with its digest.
void seal(const std::filesystem::path& result);
bool is_intact(const std::filesystem::path& result);
std::filesystem::path seal_of(const std::filesystem::path& result);

/// An entry of these files, named by their content. `files` alternates names and texts.
std::filesystem::path cached_folder(const std::filesystem::path& root,
                                    const std::vector<std::string>& files);

}  // namespace tilecast
