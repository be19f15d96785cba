// Tells a project's real files from the older copies that lie about in it. Where the vendor's build
// gives no answer, these throw std::invalid_argument with the names of both files.
#pragma once

#include "sim/toolchain/project/layout.h"

namespace tilecast_sim::project {

/// As "arch35".
bool is_chip_folder(const Path& name);

/// Whatever is hidden, and the folders of backups and of builds.
bool is_set_aside(const std::filesystem::directory_entry& entry);

/// Keeps one of any two host sources that register the same thing.
Paths without_second_copies(Paths sources, const Path& project);

/// `files` have one name, and lie under the folder `kernels`.
Path real_kernel_among(const Paths& files, const Path& kernels);

}  // namespace tilecast_sim::project
