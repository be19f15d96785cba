#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "api/export/blueprint.h"

namespace tilecast {

struct ProjectFile {
  std::string path;  ///< From the project's folder.
  std::string text;
};

/// An operator project for both architectures. The first file is CMakeLists.txt, whose first line
/// marks every export.
std::vector<ProjectFile> project_files(const Blueprint& blueprint, const Blueprint& arch35);

/// Those of its files that only build it, starting with CMakeLists.txt.
std::vector<ProjectFile> build_files(const std::string& stem);

/// Both also make the folders on the way.
void make_folder(const std::filesystem::path& folder);
void save_project_file(const std::filesystem::path& folder, const ProjectFile& file);

/// As in "TilecastFusedMulAddAdd".
std::string camel_case(std::string_view stem);

/// As in "DT_FLOAT".
std::string_view ge_type(DType dtype);

/// As in "tilecast_add". It is part of the name of each file that is the operator's own.
std::string project_stem(const Blueprint& blueprint);

/// Those files. The last is the host's source, which starts with `kHostMark`.
std::vector<std::string> own_paths(std::string_view stem);

inline constexpr std::string_view kHostMark = "// The definition, inference and tiling of Tilecast";

}  // namespace tilecast
