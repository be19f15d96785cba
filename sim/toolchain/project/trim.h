// Keeps the build cache within its bound.
#pragma once

#include "sim/toolchain/project/layout.h"

namespace tilecast_sim::project {

/// Records that a result, or an entry's lock, is in use now.
void note_use(const Path& file);

/// Removes the files of a locked entry that nothing has used for an hour, but for those that say
/// what the entry is.
void trim_entry(const Path& entry);

/// Removes the entries that were used longest ago, until the rest fit. It spares those used in the
/// last hour, whose files another process may be about to load.
void trim_cache(const Path& root);

}  // namespace tilecast_sim::project
