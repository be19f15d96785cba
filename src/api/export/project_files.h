#pragma once

#include <string>
#include <vector>

#include "core/operator.h"

namespace tilecast {

struct ProjectFile {
  std::string path;  ///< From the project's folder.
  std::string text;
  bool is_operators_own;  ///< No other operator's project has this path.
};

/// An operator project. The first file is CMakeLists.txt, whose first line marks every export.
std::vector<ProjectFile> project_files(const Operator& op);

}  // namespace tilecast
