// Starts other programs, and sees that they end.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/interruption.h"
#include "base/posix.h"

namespace tilecast {

struct ProcessOptions {
  enum class Output {
    shared,           ///< It prints where we do.
    to_errors,        ///< All that it prints goes to our standard error.
    errors_captured,  ///< Standard error is kept for `take_output`.
    captured,         ///< Both streams are kept for `take_output`.
    captured_quietly  ///< Standard output is kept, and standard error is dropped.
  };

  Output output = Output::shared;
  /// It has no standard input, and a process group of its own that is killed with it, or with us.
  /// It then cannot tidy up, so set its TMPDIR to a TemporaryFolder.
  bool is_isolated = false;
  std::vector<int> descriptors = {};        ///< It has them as 3, 4 and so on.
  std::vector<std::string> variables = {};  ///< Each is NAME=VALUE, and overrides our own.
  /// If set, a wait with limits drops what is captured beyond this.
  std::optional<std::uint64_t> most_output_bytes = {};
};

struct ProcessLimits {
  std::chrono::milliseconds time = std::chrono::minutes(1);
  /// Resident and private memory, and captured output. The process's own children are not counted.
  std::uint64_t memory_bytes = std::uint64_t{4} << 30;
};

struct Ending {
  enum class Kind { exit, signal, time_limit, memory_limit };

  Kind kind = Kind::exit;
  int number = 0;       ///< The exit status, or the signal.
  std::string message;  ///< As in "exited with status 3".

  bool is_success() const { return kind == Kind::exit && number == 0; }
};

/// A child, which does not outlive this object. Any number may run at once. A signal that asks us
/// to end makes every wait throw, and takes its course when the children are gone.
class Process {
 public:
  using Clock = std::chrono::steady_clock;

  /// A name without a slash is looked up in PATH. Throws std::system_error if it cannot start.
  explicit Process(std::vector<std::string> command, const ProcessOptions& options = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Without limits.
  Ending wait();

  /// Stops the child if it breaks a limit. Its time counts from `start`.
  Ending wait(const ProcessLimits& limits, Clock::time_point start = Clock::now());

  /// The same, but gives nothing as soon as `fd` has data.
  std::optional<Ending> wait_for(int fd, const ProcessLimits& limits, Clock::time_point start);

  /// The same, but gives nothing if the child still runs. So one thread can watch many children.
  std::optional<Ending> check(const ProcessLimits& limits, Clock::time_point start);

  /// The start of what it has printed since the last call.
  std::string take_output(std::size_t most_bytes = std::size_t{64} << 10);

 private:
  bool has_ended() const;
  bool ends_within(std::chrono::milliseconds time) const;
  std::uint64_t memory_in_use() const;
  Ending stop();
  void start_guard();

  InterruptionDelay delay_;
  Descriptor output_;
  bool is_isolated_;
  std::optional<std::uint64_t> most_output_bytes_;
  pid_t id_ = 0;
  pid_t guard_ = 0;
  Descriptor lifeline_;
  std::optional<Ending> ending_;
};

}  // namespace tilecast
