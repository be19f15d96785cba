#include "base/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <sstream>
#include <string_view>

#include "base/files.h"

namespace tilecast {
namespace {

using Output = ProcessOptions::Output;
using std::chrono::milliseconds;

constexpr int kMillisecondsBetweenLooks = 5;

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  return pointers;
}

std::vector<std::string> environment_with(const std::vector<std::string>& overrides) {
  std::vector<std::string> all = overrides;
  for (char** next = environ; *next != nullptr; ++next) {
    const std::string_view ours = *next;
    const auto has_its_name = [ours](const std::string& other) {
      return ours.starts_with(other.substr(0, other.find('=') + 1));
    };
    if (std::ranges::none_of(overrides, has_its_name)) all.emplace_back(ours);
  }
  return all;
}

/// The descriptors that a child starts with.
class Redirections {
 public:
  Redirections(const ProcessOptions& options, int captured) {
    posix_spawn_file_actions_init(&actions_);
    if (options.output == Output::to_errors) place(STDERR_FILENO, STDOUT_FILENO);
    if (captured >= 0) {
      place(captured, options.output == Output::errors_captured ? STDERR_FILENO : STDOUT_FILENO);
    }
    if (options.output == Output::captured) place(captured, STDERR_FILENO);
    if (options.output == Output::captured_quietly) place_null(STDERR_FILENO, O_WRONLY);
    if (options.is_isolated) place_null(STDIN_FILENO, O_RDONLY);
    // Copies with high numbers, so that placing one cannot close another.
    const int first = STDERR_FILENO + 1;
    const int count = static_cast<int>(options.descriptors.size());
    for (int i = 0; i < count; ++i) {
      copies_.emplace_back(fcntl(options.descriptors[i], F_DUPFD_CLOEXEC, first + count));
      place(copies_.back().get(), first + i);
    }
  }
  Redirections(const Redirections&) = delete;
  Redirections& operator=(const Redirections&) = delete;
  ~Redirections() { posix_spawn_file_actions_destroy(&actions_); }

  const posix_spawn_file_actions_t* get() const { return &actions_; }

 private:
  void place(int ours, int theirs) { posix_spawn_file_actions_adddup2(&actions_, ours, theirs); }
  void place_null(int theirs, int mode) {
    posix_spawn_file_actions_addopen(&actions_, theirs, "/dev/null", mode, 0);
  }

  posix_spawn_file_actions_t actions_{};
  std::vector<Descriptor> copies_;
};

/// From what `waitpid` gives.
Ending ending_of(int status) {
  if (WIFEXITED(status)) {
    const int number = WEXITSTATUS(status);
    return {Ending::Kind::exit, number, "exited with status " + std::to_string(number)};
  }
  const int number = WTERMSIG(status);
  return {Ending::Kind::signal, number,
          "died of signal " + std::to_string(number) + " (" + strsignal(number) + ")"};
}

/// A compiler's driver does not pass a signal on to the programs that do its work.
void signal_with_descendants(pid_t root, int signal) {
  std::vector<pid_t> family = {root};
  for (std::size_t next = 0; next < family.size(); ++next) {
    const std::string id = std::to_string(family[next]);
    std::ifstream children("/proc/" + id + "/task/" + id + "/children");
    for (pid_t child = 0; children >> child;) family.push_back(child);
  }
  for (const pid_t member : family) kill(member, signal);
}

std::string seconds_text(std::chrono::duration<double> time) {
  std::ostringstream text;
  text << time.count() << " s";
  return text.str();
}

}  // namespace

Process::Process(std::vector<std::string> command, const ProcessOptions& options)
    : is_isolated_(options.is_isolated), most_output_bytes_(options.most_output_bytes) {
  if (options.output != Output::shared && options.output != Output::to_errors) {
    output_ = memory_file();
    fcntl(output_.get(), F_SETFL, O_APPEND);
  }
  const std::string& program = command.at(0);
  std::vector<std::string> environment = environment_with(options.variables);
  const std::vector<char*> words = pointers_to(command);
  const std::vector<char*> variables = pointers_to(environment);
  const Redirections redirections(options, output_.get());

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (is_isolated_) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error = posix_spawnp(&id_, program.c_str(), redirections.get(), &attributes,
                                 words.data(), variables.data());
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw_errno("cannot run '" + program + "'", error);
  if (is_isolated_) start_guard();
}

/// SIGKILL gives us no chance to stop the child. So a shell joins its group, and kills the group
/// when a pipe that only we hold is closed. Without the shell, the child still runs.
void Process::start_guard() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return;
  const Descriptor theirs(ends[0]);
  lifeline_ = Descriptor(ends[1]);
  std::vector<std::string> command = {"/bin/sh", "-c", "read _ <&3; kill -s KILL 0"};
  const Redirections redirections({.descriptors = {theirs.get()}}, -1);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  posix_spawnattr_setpgroup(&attributes, id_);
  if (posix_spawn(&guard_, command[0].c_str(), redirections.get(), &attributes,
                  pointers_to(command).data(), environ) != 0) {
    guard_ = 0;
  }
  posix_spawnattr_destroy(&attributes);
}

Process::~Process() {
  if (!ending_) stop();
}

Ending Process::wait() {
  while (!ending_) {
    unwind_if_interrupted();
    if (ends_within(milliseconds(kMillisecondsBetweenLooks))) ending_ = stop();
  }
  return *ending_;
}

Ending Process::wait(const ProcessLimits& limits, Clock::time_point start) {
  while (true) {
    if (const auto ending = wait_for(-1, limits, start)) return *ending;
  }
}

std::optional<Ending> Process::wait_for(int fd, const ProcessLimits& limits,
                                        Clock::time_point start) {
  pollfd awaited = {fd, POLLIN, 0};
  while (true) {
    unwind_if_interrupted();
    if (poll(&awaited, 1, kMillisecondsBetweenLooks) > 0) {
      if (awaited.revents == POLLIN) return std::nullopt;
      awaited.fd = -1;  // The other end is closed.
    }
    if (check(limits, start)) return ending_;
  }
}

std::optional<Ending> Process::check(const ProcessLimits& limits, Clock::time_point start) {
  unwind_if_interrupted();
  if (ending_) return ending_;
  if (most_output_bytes_ && size_of_file(output_.get()) > *most_output_bytes_) {
    resize_file(output_.get(), *most_output_bytes_);
  }
  if (has_ended()) {
    ending_ = stop();
  } else if (memory_in_use() > limits.memory_bytes) {
    ending_ = {Ending::Kind::memory_limit, stop().number,
               "used more than " + std::to_string(limits.memory_bytes >> 20) + " MiB of memory"};
  } else if (Clock::now() - start > limits.time) {
    ending_ = {Ending::Kind::time_limit, stop().number,
               "did not finish in " + seconds_text(limits.time)};
  }
  return ending_;
}

std::string Process::take_output(std::size_t most_bytes) {
  std::string text(std::min<std::uint64_t>(size_of_file(output_.get()), most_bytes), '\0');
  text.resize(std::max<ssize_t>(pread(output_.get(), text.data(), text.size(), 0), 0));
  resize_file(output_.get(), 0);
  return text;
}

// It is not reaped, so that its number and its group's are still ours to signal.
bool Process::has_ended() const {
  siginfo_t ended{};
  return waitid(P_PID, id_, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid != 0;
}

bool Process::ends_within(milliseconds time) const {
  const Clock::time_point end = Clock::now() + time;
  while (!has_ended()) {
    if (Clock::now() >= end) return false;
    poll(nullptr, 0, kMillisecondsBetweenLooks);
  }
  return true;
}

std::uint64_t Process::memory_in_use() const {
  std::uint64_t reserved = 0;
  std::uint64_t resident = 0;
  std::uint64_t shared = 0;
  std::ifstream("/proc/" + std::to_string(id_) + "/statm") >> reserved >> resident >> shared;
  const std::uint64_t printed = output_.is_open() ? size_of_file(output_.get()) : 0;
  return (resident - std::min(resident, shared)) * getpagesize() + printed;
}

Ending Process::stop() {
  // A child in our group has had any Ctrl-C too, and needs time to stop its own children.
  if (is_isolated_) {
    kill(-id_, SIGKILL);
    while (guard_ != 0 && waitpid(guard_, nullptr, 0) < 0 && errno == EINTR) {
    }
  } else if (!ends_within(milliseconds(100))) {
    signal_with_descendants(id_, SIGTERM);
    if (!ends_within(milliseconds(2000))) signal_with_descendants(id_, SIGKILL);
  }
  int status = 0;
  while (waitpid(id_, &status, 0) < 0) {
    if (errno != EINTR) return {Ending::Kind::exit, -1, "ended with an unknown status"};
  }
  return ending_of(status);
}

}  // namespace tilecast
