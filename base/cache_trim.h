// Keeps the build cache within its bound.
#pragma once

#include <filesystem>
#include <string_view>

namespace tilecast {

/// Records that a result, or an entry's lock, is in use now.
void note_use(const std::filesystem::path& file);

/// Removes the files of a locked entry that nothing has used for an hour, but for its lock and
/// the file named `kept`.
void trim_entry(const std::filesystem::path& entry, std::string_view kept);

/// Removes the entries that were used longest ago, until the rest fit. It spares those used in the
/// last hour, whose files another process may be about to load.
void trim_cache(const std::filesystem::path& root);

}  // namespace tilecast
