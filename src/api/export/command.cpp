#include "api/export/command.h"

#include <filesystem>
#include <fstream>

#include "api/callee.h"
#include "api/export/kernel_file.h"
#include "api/export/project_files.h"
#include "api/operators.h"
#include "base/output_file.h"

namespace tilecast {
namespace {

namespace fs = std::filesystem;

bool is_earlier_export(const fs::path& folder, const ProjectFile& marked) {
  std::ifstream file(folder / marked.path);
  std::string line;
  return std::getline(file, line) && marked.text.starts_with(line + "\n");
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw ValueError("cannot make the folder " + folder.string() + ": " + error.message());
}

/// Leaves whatever no export has written.
void remove_other_operators(const fs::path& folder, const Operator& kept) {
  for (const Operator& other : operators()) {
    if (other.index == kept.index) continue;
    for (const ProjectFile& file : project_files(other)) {
      if (file.is_operators_own) fs::remove(folder / file.path);
    }
  }
}

void write_project(const Operator& op, const fs::path& folder) {
  const std::vector<ProjectFile> files = project_files(op);
  make_folder(folder);
  if (!fs::is_empty(folder) && !is_earlier_export(folder, files.front()))
    throw ValueError(folder.string() + " is neither empty nor an earlier export");
  for (const ProjectFile& file : files) {
    const fs::path path = folder / file.path;
    make_folder(path.parent_path());
    save_file(path.string(), file.text);
    if (file.text.starts_with("#!"))
      fs::permissions(path, fs::perms::owner_exec, fs::perm_options::add);
  }
  remove_other_operators(folder, op);
}

}  // namespace

int export_command(const ExportOptions& options) {
  const Operator& op = named_operator_for("export", options.op);
  if (options.project) {
    write_project(op, *options.project);
  } else {
    save_file(options.output, kernel_file(op.signature));
  }
  return 0;
}

}  // namespace tilecast
