#include "sim/toolchain/driver/host.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <stdexcept>

#include "base/files.h"

namespace tilecast_sim::driver {
namespace {

namespace fs = std::filesystem;

/// A variable may hold a path with spaces, or a command such as "ccache g++".
Words command_in(const char* variable) {
  const char* value = std::getenv(variable);
  if (value == nullptr) return {};
  if (std::string_view(value).starts_with('/') && access(value, X_OK) == 0) return {value};
  Words words;
  std::istringstream text(value);
  for (std::string word; text >> word;) words.push_back(word);
  return words;
}

bool is_this_program(const Words& command) {
  for (const std::string& word : command) {
    const fs::path name = fs::path(word).filename();
    if (name == "bisheng" || name == "ccec" || name == "tilecast") return true;
  }
  return false;
}

}  // namespace

void print_command(const Words& command) {
  std::string line;
  for (const std::string& word : command) line += (line.empty() ? "" : " ") + word;
  std::fprintf(stderr, "%s\n", line.c_str());
}

bool is_switched_on(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && std::string_view(value) == "1";
}

Words host_compiler() {
  for (const char* variable : {"TILECAST_CXX", "CXX"}) {
    Words command = command_in(variable);
    if (command.empty() || is_this_program(command)) continue;
    // If the command is a script that leads back here, the second round takes the next choice.
    unsetenv(variable);
    return command;
  }
  return {"c++"};
}

std::string toolkit_folder() { return fs::canonical("/proc/self/exe").parent_path().parent_path(); }

void write_output(const std::string& path, std::string_view text) {
  if (path.empty() || path == "-") {
    tilecast::write_all(STDOUT_FILENO, text, "cannot write '-'");
  } else {
    tilecast::write_file(path, text);
  }
}

void update_file(const std::string& folder, const std::string& name, std::string_view text) {
  fs::create_directories(folder);
  const fs::path file = fs::path(folder) / name;
  if (!fs::exists(file) || tilecast::read_file(file) != text) tilecast::write_file(file, text);
}

std::string stem_of(const std::string& path) { return fs::path(path).stem(); }

std::string with_extension(const std::string& path, const char* extension) {
  return fs::path(path).replace_extension(extension);
}

bool is_folder(const std::string& path) {
  std::error_code missing;
  return fs::is_directory(path, missing);
}

std::string absolute_path(const std::string& path) {
  return fs::weakly_canonical(fs::absolute(path));
}

bool is_same_file(const std::string& a, const std::string& b) {
  std::error_code missing;
  return fs::is_regular_file(a, missing) && fs::equivalent(a, b, missing);
}

void remove_regular_file(const std::string& path) {
  if (fs::is_regular_file(path)) fs::remove(path);
}

}  // namespace tilecast_sim::driver
