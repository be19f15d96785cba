// A child process under limits.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/posix.h"
#include "tools/judge/case.h"

namespace tilecast::judge {

struct Limits {
  std::chrono::milliseconds time = std::chrono::minutes(1);
  /// Resident and private, since the simulator reserves far more address space than it uses. The
  /// process's own children are not counted.
  std::uint64_t memory_bytes = std::uint64_t{4} << 30;
};

/// A file that has no name and lives in memory.
Descriptor memory_file();

/// As in "exited with status 3", from what `waitpid` gives.
std::string describe_ending(int status);

/// It is stopped, with its own children, when this is destroyed.
class Process {
 public:
  using Clock = std::chrono::steady_clock;

  /// The child has `passed` as its descriptors 3, 4 and so on. Its output goes to a log.
  /// A child that is stopped cannot tidy up, so give it a `temporary_folder` that the caller
  /// removes.
  explicit Process(std::vector<std::string> command, std::span<const int> passed = {},
                   const std::string& temporary_folder = "");
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Waits until `fd` has data, which gives nothing, or until the process ends or breaks a limit.
  /// Any ending is a crash, so see `succeeded`. With -1, waits only for those.
  std::optional<Failure> wait_for(int fd, const Limits& limits, Clock::time_point start);

  bool succeeded() const { return status_ == 0; }

  /// The start of what it has printed since the last call.
  std::string take_log();

 private:
  std::uint64_t memory_in_use() const;
  void stop();

  Descriptor log_;
  pid_t id_ = 0;
  std::optional<int> status_;
};

}  // namespace tilecast::judge
