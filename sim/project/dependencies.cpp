#include "sim/project/dependencies.h"

#include <algorithm>
#include <sstream>

#include "sim/driver/host.h"

namespace tilecast_sim::project {
namespace {

namespace fs = std::filesystem;

/// The list ends with its command, or at the next keyword. Operators' names are in lower case.
std::vector<std::string> names_in(const Path& cmake_file) {
  std::vector<std::string> names;
  if (!fs::is_regular_file(cmake_file)) return names;
  std::istringstream lines(driver::read_file(cmake_file));
  bool is_in_list = false;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line.substr(0, line.find('#')));
    for (std::string word; words >> word;) {
      const std::size_t end = word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_");
      if (is_in_list && end != 0) names.push_back(word.substr(0, end));
      is_in_list = word.substr(word.rfind('(') + 1) == "DEPENDENCIES" ||
                   (is_in_list && end == std::string::npos);
    }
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

Paths dependencies_of(const Path& project, const Path& repository) {
  Paths found = {project};
  for (std::size_t next = 0; next < found.size(); ++next) {
    const Path folder = found[next];
    Paths groups = groups_in(repository);
    groups.insert(groups.begin(), folder.parent_path());
    for (const char* file : {"CMakeLists.txt", "op_host/CMakeLists.txt"}) {
      for (const std::string& name : names_in(folder / file)) {
        const auto group = std::ranges::find_if(groups, [&](const Path& each) {
          std::error_code unreadable;
          return fs::is_directory(each / name, unreadable);
        });
        if (group != groups.end() && std::ranges::count(found, *group / name) == 0)
          found.push_back(*group / name);
      }
    }
  }
  return {found.begin() + 1, found.end()};
}

}  // namespace tilecast_sim::project
