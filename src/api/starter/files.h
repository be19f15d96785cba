// The files that `tilecast new` writes, apart from problem.py.
#pragma once

#include <string>
#include <vector>

#include "api/export/project_files.h"
#include "api/starter/starter.h"

namespace tilecast::starter {

/// The text of a CANNJudge kernel.asc.
std::string single_file(const Starter& starter);

std::vector<ProjectFile> project(const Starter& starter);

/// For clangd, and for editors that do not know .asc.
std::vector<ProjectFile> editor_settings(const Starter& starter, const std::string& toolkit,
                                         bool is_project);

}  // namespace tilecast::starter
