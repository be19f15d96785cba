#include "api/starter/command.h"

#include <fmt/format.h>

#include <filesystem>

#include "api/starter/files.h"
#include "api/starter/problem_file.h"
#include "api/type_choices.h"
#include "base/shell.h"
#include "base/source_text.h"

namespace tilecast::starter {
namespace {

namespace fs = std::filesystem;

std::string last_part(const fs::path& folder) {
  const fs::path whole = fs::absolute(folder).lexically_normal();
  return (whole.has_filename() ? whole : whole.parent_path()).filename();
}

/// A link counts, even if it leads nowhere.
bool is_taken(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

void check_free(const fs::path& folder, const ProjectFile& file) {
  const fs::path path = folder / file.path;
  if (is_taken(path)) {
    throw ValueError(fmt::format("'{}' exists already, so nothing was written", path.string()));
  }
  if (is_taken(path.parent_path()) && !fs::is_directory(path.parent_path())) {
    throw ValueError(fmt::format("'{}' is not a folder", path.parent_path().string()));
  }
}

}  // namespace

int new_command(const NewOptions& options) {
  if (options.folder.empty()) throw ValueError("the folder's name is empty");
  const fs::path folder = options.folder;
  const Starter starter =
      make_starter(Callee(options.op), split_entries(options.dtypes), last_part(folder));
  std::vector<ProjectFile> files =
      options.project ? project(starter)
                      : std::vector<ProjectFile>{{"kernel.asc", single_file(starter)}};
  files.push_back({"problem.py", problem_file(starter)});
  for (const ProjectFile& file : files) check_free(folder, file);
  std::string report;
  for (const ProjectFile& file : editor_settings(starter, options.toolkit, options.project)) {
    if (is_taken(folder / file.path)) {
      report += fmt::format("kept your {}\n", printable((folder / file.path).string()));
    } else {
      check_free(folder, file);
      files.push_back(file);
    }
  }
  for (const ProjectFile& file : files) {
    save_project_file(folder, file);
    fmt::print("wrote {}\n", printable((folder / file.path).string()));
  }
  const fs::path submission = options.project ? folder : folder / "kernel.asc";
  fmt::print("{}Next: tilecast judge {} --problem {}\n", report, printable(shell_word(submission)),
             printable(shell_word(folder / "problem.py")));
  return 0;
}

}  // namespace tilecast::starter
