#include "tools/judge/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <string_view>

#include "base/interruption.h"

namespace tilecast::judge {

Descriptor memory_file() {
  Descriptor file(memfd_create("tilecast", MFD_CLOEXEC));
  if (!file.is_open()) throw_errno("cannot make a file in memory");
  return file;
}

std::string describe_ending(int status) {
  if (WIFEXITED(status)) return fmt::format("exited with status {}", WEXITSTATUS(status));
  return fmt::format("died of signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
}

Process::Process(std::vector<std::string> command, std::span<const int> passed,
                 const std::string& temporary_folder)
    : log_(memory_file()) {
  fcntl(log_.get(), F_SETFL, O_APPEND);
  std::vector<char*> words(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) words[i] = command[i].data();
  std::string tmpdir = "TMPDIR=" + temporary_folder;
  std::vector<char*> variables;
  for (char** next = environ; *next != nullptr; ++next) {
    if (temporary_folder.empty() || !std::string_view(*next).starts_with("TMPDIR=")) {
      variables.push_back(*next);
    }
  }
  if (!temporary_folder.empty()) variables.push_back(tmpdir.data());
  variables.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, log_.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, log_.get(), STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  // Copies with high numbers, so that placing one cannot close another.
  std::vector<Descriptor> copies;
  const int first = STDERR_FILENO + 1;
  for (int i = 0; i < std::ssize(passed); ++i) {
    copies.emplace_back(fcntl(passed[i], F_DUPFD_CLOEXEC, first + std::ssize(passed)));
    posix_spawn_file_actions_adddup2(&actions, copies.back().get(), first + i);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error =
      posix_spawn(&id_, words[0], &actions, &attributes, words.data(), variables.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw_errno("cannot run '" + command[0] + "'", error);
}

Process::~Process() { stop(); }

void Process::stop() {
  if (status_) return;
  kill(-id_, SIGKILL);
  int status = -1;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
  }
  status_ = status;
}

std::uint64_t Process::memory_in_use() const {
  std::uint64_t reserved = 0;
  std::uint64_t resident = 0;
  std::uint64_t shared = 0;
  std::ifstream(fmt::format("/proc/{}/statm", id_)) >> reserved >> resident >> shared;
  struct stat log {};
  fstat(log_.get(), &log);
  return (resident - std::min(resident, shared)) * getpagesize() + log.st_size;
}

std::optional<Failure> Process::wait_for(int fd, const Limits& limits, Clock::time_point start) {
  constexpr int kMillisecondsBetweenLooks = 10;
  pollfd awaited = {fd, POLLIN, 0};
  while (true) {
    unwind_if_interrupted();
    if (poll(&awaited, 1, kMillisecondsBetweenLooks) > 0) {
      if (awaited.revents == POLLIN) return std::nullopt;
      awaited.fd = -1;  // The other end is closed.
    }
    // It is not reaped yet, so that its group's number is still ours to signal.
    siginfo_t ended{};
    if (waitid(P_PID, id_, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid != 0) {
      stop();
      return Failure{Failure::Kind::crash, describe_ending(status_.value_or(-1))};
    }
    if (memory_in_use() > limits.memory_bytes) {
      stop();
      return Failure{Failure::Kind::memory_limit,
                     fmt::format("used more than {} MiB of memory", limits.memory_bytes >> 20)};
    }
    if (Clock::now() - start > limits.time) {
      stop();
      const std::chrono::duration<double> seconds = limits.time;
      return Failure{Failure::Kind::time_limit,
                     fmt::format("did not finish in {:g} s", seconds.count())};
    }
  }
}

std::string Process::take_log() {
  constexpr std::size_t kMostBytes = 64 << 10;
  std::string text(kMostBytes, '\0');
  text.resize(std::max<ssize_t>(pread(log_.get(), text.data(), text.size(), 0), 0));
  if (ftruncate(log_.get(), 0) != 0) throw_errno("cannot empty a log");
  return text;
}

}  // namespace tilecast::judge
