#include <fmt/format.h>

#include <sstream>

#include "api/starter/compute.h"
#include "api/starter/files.h"
#include "api/starter/kernel_code.h"
#include "base/files.h"
#include "base/letters.h"
#include "sim/arch/chip.h"

namespace tilecast::starter {
namespace {

using Flags = std::vector<std::string>;

/// As the items of a list in YAML.
std::string listed(const Flags& flags) {
  std::string text;
  for (const std::string& flag : flags) {
    text += "    - '";
    for (const char c : flag) text.append(c == '\'' ? 2 : 1, c);
    text += "'\n";
  }
  return text;
}

/// The CMake package reads the same file.
Flags device_flags(const std::string& toolkit) {
  Flags flags = {"-iprefix" + toolkit + "/include/"};
  std::istringstream lines(read_file(toolkit + "/cmake/editor_flags.txt"));
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('-')) flags.push_back(line);
  }
  for (const char* macro : tilecast_sim::architectures().front().macros) {
    flags.push_back(fmt::format("-D{}", macro));
  }
  return flags;
}

/// What a project's build gives its kernel, for the first choice of types.
Flags project_flags(const Starter& starter) {
  Flags flags = {"-DTILING_KEY_VAR=0", "-DTILECAST_TILING_DATA=TilingData",
                 "--include=tilecast_sim/project_kernel.h"};
  for (std::size_t i = 0; i < starter.tensors.size(); ++i) {
    flags.push_back(fmt::format("-DDTYPE_{}={}", upper_case(starter.tensors[i]),
                                cpp_type(starter.columns[0].types[i])));
  }
  return flags;
}

}  // namespace

std::vector<ProjectFile> editor_settings(const Starter& starter, const std::string& toolkit,
                                         bool is_project) {
  const Flags own = is_project ? project_flags(starter) : Flags{"--include=tilecast_sim/contest.h"};
  const Blanks blanks = {{"common", listed({"-std=c++17", "-isystem" + toolkit + "/include"})},
                         {"kernels", is_project ? "op_kernel/.*" : R"(.*\.(asc|h))"},
                         {"device", listed(device_flags(toolkit)) + listed(own)}};
  std::vector<ProjectFile> files = {{".clangd", from_template("clangd", blanks)}};
  if (!is_project) files.push_back({".vscode/settings.json", from_template("settings.json")});
  return files;
}

}  // namespace tilecast::starter
