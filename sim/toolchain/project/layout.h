// Where an operator project keeps its files.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/arch/chip.h"

namespace tilecast_sim::project {

using Path = std::filesystem::path;
using Paths = std::vector<Path>;

/// Not those in its folders.
Paths sources_in(const Path& folder);
bool declares_template_keys(const Path& file);
/// Some repositories keep a hand-written aclnn layer among the host sources.
bool is_layer_source(const Path& source);

/// Every path is absolute, and every list sorted.
class Layout {
 public:
  /// Throws std::invalid_argument if the folder is not a project.
  Layout(const Path& folder, const Architecture& architecture);

  const Architecture& architecture() const { return *architecture_; }
  const Path& folder() const { return folder_; }
  /// The folder that has common/, else the project's own.
  Path repository() const { return common_.empty() ? folder_ : common_.parent_path(); }
  /// The host sources and headers, and the kernel files in the chip's own folders.
  Paths files_for_chip() const;
  Paths host_sources() const;
  Paths host_includes() const;
  Paths last_host_includes() const;  ///< Searched after the toolkit's.
  Paths kernel_includes() const;
  Paths template_key_headers() const;

  /// The headers of a hand-written aclnn layer.
  Paths api_headers() const;

  /// The sources of the enclosing repository, and of the operators that the project depends on,
  /// that go with those of their headers that are in `included`.
  Paths borrowed_sources(const Paths& included) const;

  /// The vendor's build puts the kernel files of all operators in folders side by side, so that one
  /// includes "../other/file.h". These are the files, by their names there.
  std::map<Path, Path> gathered_kernel_files() const;

  /// Throws std::invalid_argument if several files could be meant.
  std::optional<Path> kernel_source(const std::string& stem) const;

 private:
  bool is_shared_code(const Path& file) const;
  Paths without_other_chips(Paths files, const Path& folder) const;
  Paths sources_lent_by(const Path& other) const;

  const Architecture* architecture_;
  Path folder_;
  Path common_;  ///< The enclosing repository's common/, or empty.
  Paths dependencies_;
};

}  // namespace tilecast_sim::project
