#include "sim/toolchain/driver/host.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <system_error>

namespace tilecast_sim::driver {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_errno(const std::string& what, int error = errno) {
  throw std::system_error(error, std::generic_category(), what);
}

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
    if (name == "bisheng" || name == "tilecast") return true;
  }
  return false;
}

}  // namespace

void run(const Words& command, bool verbose) {
  std::vector<char*> arguments;
  for (const std::string& word : command) {
    arguments.push_back(const_cast<char*>(word.c_str()));
    if (verbose) std::fprintf(stderr, "%s%c", word.c_str(), &word == &command.back() ? '\n' : ' ');
  }
  arguments.push_back(nullptr);

  pid_t child = 0;
  if (const int error =
          posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ)) {
    throw_errno("cannot run '" + command[0] + "'", error);
  }
  // Ctrl-C stops the child, and we live on to remove our temporary files.
  const auto handler = std::signal(SIGINT, SIG_IGN);
  int status = 0;
  const pid_t waited = waitpid(child, &status, 0);
  std::signal(SIGINT, handler);
  if (waited < 0) throw_errno("cannot wait for '" + command[0] + "'");
  if (WIFSIGNALED(status)) {
    throw std::runtime_error("'" + command[0] + "' was stopped by signal " +
                             std::to_string(WTERMSIG(status)));
  }
  if (WEXITSTATUS(status) != 0) throw CommandFailed();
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

std::string read_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw_errno("cannot read '" + path + "'");
  if (fs::is_directory(path)) throw_errno("cannot read '" + path + "'", EISDIR);
  std::ostringstream text;
  text << file.rdbuf();
  return std::move(text).str();
}

void write_file(const std::string& path, std::string_view text) {
  const bool to_output = path.empty() || path == "-";
  std::FILE* file = to_output ? stdout : std::fopen(path.c_str(), "wb");
  if (file == nullptr) throw_errno("cannot write '" + path + "'");
  const bool whole = std::fwrite(text.data(), 1, text.size(), file) == text.size();
  if ((to_output ? std::fflush(file) : std::fclose(file)) != 0 || !whole) {
    throw_errno("cannot write '" + (to_output ? "-" : path) + "'");
  }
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

TemporaryFolder::TemporaryFolder() : path_(fs::temp_directory_path() / "tilecast-cc-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw_errno("cannot create '" + path_ + "'");
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string TemporaryFolder::file(const std::string& name) {
  return path_ + "/" + std::to_string(files_++) + "-" + name;
}

}  // namespace tilecast_sim::driver
