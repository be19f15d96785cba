#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>

#include "sim/listeners/timing/profile_file.h"
#include "tilecast/error.h"
#include "tools/judge/process.h"
#include "tools/profile/recording.h"

namespace tilecast::profile {
namespace {

/// A name that also works in the program's own children, and leaves nothing behind.
std::string path_of(const Descriptor& file) {
  return fmt::format("/proc/{}/fd/{}", getpid(), file.get());
}

/// Returns its status, as `waitpid` gives it.
int run_to_end(std::vector<std::string> command, bool spares_output) {
  std::vector<char*> words(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) words[i] = command[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (spares_output) posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw_errno("cannot run '" + command[0] + "'", error);
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) throw_errno("cannot wait for '" + command[0] + "'");
  }
  return status;
}

void read_findings(const std::string& path, const std::string& copy, Recording& recording) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    // Quotes within a message are escaped, so this can only be the key.
    if (line.find(R"("severity": "error")") != std::string::npos) {
      recording.failure = kSimulatorError;
    }
    if (!copy.empty()) std::ofstream(copy, std::ios::app) << line << '\n';
    recording.findings.push_back(line);
  }
}

}  // namespace

Recording record_program(const cli::ProfileOptions& options,
                         const tilecast_sim::Settings& settings) {
  const Descriptor profiles = judge::memory_file();
  const Descriptor findings = judge::memory_file();
  setenv("TILECAST_SIM_PROFILE", path_of(profiles).c_str(), 1);
  setenv("TILECAST_SIM_FINDINGS", path_of(findings).c_str(), 1);
  const int status = run_to_end(options.program, options.json);

  Recording recording;
  for (const std::string& word : options.program) {
    recording.subject += (recording.subject.empty() ? "" : " ") + word;
  }
  const std::string& name = options.program[0];
  if (status != 0) recording.failure = fmt::format("'{}' {}", name, judge::describe_ending(status));
  read_findings(path_of(findings), settings.findings_file, recording);
  recording.launches = tilecast_sim::read_profiles(path_of(profiles));
  if (recording.launches.empty() && recording.failure.empty()) {
    throw ValueError("'" + name + "' launched no kernel on the simulator; was it built by " +
                     "'tilecast cc'?");
  }
  return recording;
}

}  // namespace tilecast::profile
