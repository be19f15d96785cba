// The other operators of a repository that a project borrows code from.
#pragma once

#include "sim/project/layout.h"

namespace tilecast_sim::project {

/// The folders of the operators that follow DEPENDENCIES in the project's CMake files, and in
/// theirs. Each lies beside the one that names it, or in a folder of `repository`, which may be
/// empty. Names without a folder are CANN's built-in operators, and are left out.
Paths dependencies_of(const Path& project, const Path& repository);

}  // namespace tilecast_sim::project
