#include "tools/cli/toolkit.h"

#include <filesystem>
#include <vector>

#include "base/posix.h"

namespace tilecast::cli {

std::string toolkit_folder() {
  const auto prefix = std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
  return prefix / "lib/tilecast/cann";
}

void become_compiler(char** arguments) {
  std::string path = toolkit_folder() + "/bin/bisheng";
  std::vector<char*> command = {path.data()};
  for (; *arguments != nullptr; ++arguments) command.push_back(*arguments);
  command.push_back(nullptr);
  execv(path.c_str(), command.data());
  throw_errno("cannot run the compiler '" + path + "'");
}

}  // namespace tilecast::cli
