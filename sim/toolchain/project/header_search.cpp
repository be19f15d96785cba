#include "sim/toolchain/project/header_search.h"

#include <cstdlib>
#include <set>
#include <sstream>

#include "base/files.h"

namespace tilecast_sim::project {
namespace {

std::set<Path> searched_folders(const driver::Words& command) {
  std::set<Path> folders;
  for (std::size_t i = 0; i < command.size(); ++i) {
    for (const std::string_view flag : {"-I", "-iquote", "-isystem", "-idirafter"}) {
      if (!command[i].starts_with(flag)) continue;
      folders.insert(command[i] == flag ? command.at(i + 1) : command[i].substr(flag.size()));
    }
  }
  for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH"}) {
    const char* value = std::getenv(variable);
    std::istringstream list(value != nullptr ? value : "");
    for (std::string folder; std::getline(list, folder, ':');) folders.insert(folder);
  }
  return folders;
}

/// Each with its opening quote or bracket. One from a comment or a skipped #if does no harm.
std::vector<std::string> included_names(const std::string& text) {
  std::vector<std::string> names;
  for (std::size_t at = text.find("include"); at != std::string::npos;
       at = text.find("include", at)) {
    at = text.find_first_of("\"<\n", at);
    if (at == std::string::npos || text[at] == '\n') continue;
    const std::size_t end = text.find_first_of("\">\n", at + 1);
    names.push_back(text.substr(at, end - at));
    at = end;
  }
  return names;
}

bool is_plain_file(const Path& file) {
  std::error_code missing;
  return is_regular_file(file, missing);
}

}  // namespace

Paths headers_in_reach(const driver::Words& command, const Paths& inputs) {
  const std::set<Path> folders = searched_folders(command);
  std::set<std::string> names;
  std::set<std::string> places;
  for (const Path& input : inputs) {
    if (!is_plain_file(input)) continue;
    // A macro may have given its name.
    names.insert(input.filename());
    for (const Path& folder : folders) {
      const std::string prefix = folder / "";
      if (input.native().starts_with(prefix)) names.insert(input.native().substr(prefix.size()));
    }
    for (const std::string& name : included_names(tilecast::read_file(input))) {
      names.insert(name.substr(1));
      if (name[0] == '"') places.insert(input.parent_path() / name.substr(1));
    }
  }
  for (const Path& folder : folders) {
    for (const std::string& name : names) places.insert(folder / name);
  }
  std::erase_if(places, [](const std::string& place) { return !is_plain_file(place); });
  return {places.begin(), places.end()};
}

}  // namespace tilecast_sim::project
