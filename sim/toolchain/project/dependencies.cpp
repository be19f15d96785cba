#include "sim/toolchain/project/dependencies.h"

#include <algorithm>
#include <iterator>
#include <sstream>

#include "base/files.h"

namespace tilecast_sim::project {
namespace {

namespace fs = std::filesystem;

using Names = std::vector<std::string>;

Names project_words(const Path& project) {
  return cmake_words({project / "CMakeLists.txt", project / "op_host/CMakeLists.txt"});
}

/// The list ends with its command, or at the next keyword. Operators' names are in lower case.
Names dependency_names(const Path& project) {
  Names names;
  bool is_in_list = false;
  for (const std::string& word : project_words(project)) {
    is_in_list &=
        word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
    if (is_in_list) names.push_back(word);
    is_in_list |= word == "DEPENDENCIES";
  }
  return names;
}

Paths groups_in(const Path& repository) {
  Paths groups;
  std::error_code none;
  for (const auto& entry : fs::directory_iterator(repository, none)) groups.push_back(entry);
  std::ranges::sort(groups);
  return groups;
}

}  // namespace

Names cmake_words(const Paths& files) {
  std::string text;
  for (const Path& file : files) {
    if (!fs::is_regular_file(file)) continue;
    std::istringstream lines(tilecast::read_file(file));
    for (std::string line; std::getline(lines, line); text += ' ') {
      for (const char c : line.substr(0, line.find('#')))
        text += c == ')' ? " ) " : std::string(1, c == '(' || c == '"' ? ' ' : c);
    }
  }
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), {}};
}

Paths dependencies_of(const Path& project, const Path& repository) {
  Paths found = {project};
  for (std::size_t next = 0; next < found.size(); ++next) {
    const Path folder = found[next];
    Paths groups = groups_in(repository);
    groups.insert(groups.begin(), folder.parent_path());
    for (const std::string& name : dependency_names(folder)) {
      const auto group = std::ranges::find_if(groups, [&](const Path& each) {
        std::error_code unreadable;
        return fs::is_directory(each / name, unreadable);
      });
      if (group != groups.end() && std::ranges::count(found, *group / name) == 0)
        found.push_back(*group / name);
    }
  }
  return {found.begin() + 1, found.end()};
}

Paths common_sources_named_by(const Path& project, const Path& common) {
  Paths files;
  for (const std::string& word : project_words(project)) {
    const std::size_t end = word.find("}/");
    if (end == std::string::npos || !word.starts_with("${")) continue;
    const Path file = common / word.substr(end + 2);
    if (file.extension() == ".cpp" && fs::is_regular_file(file)) files.push_back(file);
  }
  return files;
}

}  // namespace tilecast_sim::project
