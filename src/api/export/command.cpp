#include "api/export/command.h"

#include <filesystem>
#include <fstream>

#include "api/callee.h"
#include "api/export/kernel_file.h"
#include "api/export/project_files.h"
#include "api/type_choices.h"
#include "base/output_file.h"

namespace tilecast {
namespace {

namespace fs = std::filesystem;

std::string first_line(const fs::path& path) {
  std::string line;
  if (fs::is_regular_file(path)) std::getline(std::ifstream(path), line);
  return line;
}

bool is_earlier_export(const fs::path& folder, const ProjectFile& marked) {
  return marked.text.starts_with(first_line(folder / marked.path) + "\n");
}

/// Leaves whatever no export has written.
void remove_other_operators(const fs::path& folder, const std::string& kept) {
  std::vector<std::string> stems;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / "op_host")) {
    const fs::path& path = entry.path();
    const std::string stem = path.stem().string();
    if (stem != kept && stem.starts_with("tilecast_") && path.extension() == ".cpp" &&
        first_line(path).starts_with(kHostMark)) {
      stems.push_back(stem);
    }
  }
  for (const std::string& stem : stems) {
    for (const std::string& path : own_paths(stem)) fs::remove(folder / path);
  }
}

void write_project(const Callee& callee, const std::vector<std::string>& dtypes,
                   const fs::path& folder) {
  const auto [a2, arch35] = all_targets();
  const Blueprint blueprint = make_blueprint(callee, dtypes, a2, Packaging::project);
  const std::vector<ProjectFile> files =
      project_files(blueprint, make_blueprint(callee, dtypes, arch35, Packaging::project));
  make_folder(folder);
  if (!fs::is_empty(folder) && !is_earlier_export(folder, files.front()))
    throw ValueError(folder.string() + " is neither empty nor an earlier export");
  for (const ProjectFile& file : files) save_project_file(folder, file);
  remove_other_operators(folder, project_stem(blueprint));
}

}  // namespace

int export_command(const ExportOptions& options) {
  const Callee callee(options.op);
  const std::vector<std::string> dtypes = split_entries(options.dtypes);
  if (options.project) {
    target_for(options.chip);  // A project has the code for every chip that is not refused.
    write_project(callee, dtypes, *options.project);
  } else {
    save_file(options.output, kernel_file(callee, dtypes, options.chip));
  }
  return 0;
}

}  // namespace tilecast
