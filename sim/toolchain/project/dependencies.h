// What a project borrows from the rest of its repository, as far as its CMake files say.
#pragma once

#include "sim/toolchain/project/layout.h"

namespace tilecast_sim::project {

/// Without comments. A closing bracket is a word of its own, and an opening one or a quote only
/// separates. A file may be missing.
std::vector<std::string> cmake_words(const Paths& files);

/// The folders of the operators that follow DEPENDENCIES in the project's CMake files, and in
/// theirs. Each lies beside the one that names it, or in a folder of `repository`, which may be
/// empty. Names without a folder are CANN's built-in operators, and are left out.
Paths dependencies_of(const Path& project, const Path& repository);

/// The sources in `common` that the project's CMake files name as ${SOME_FOLDER}/path.
Paths common_sources_named_by(const Path& project, const Path& common);

}  // namespace tilecast_sim::project
