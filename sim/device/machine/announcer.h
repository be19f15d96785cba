// Shows findings and kernels' text to the user.
//
// What a running launch has found or printed is held back, since its blocks run in any order and
// may be run again. It is held here and not with the blocks, so that another thread can show it
// when the launch does not reach its end. Any thread may call.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "sim/device/machine/finding.h"
#include "sim/device/machine/settings.h"

namespace tilecast_sim {

class Announcer {
 public:
  static Announcer& get();

  void begin_launch(const Settings& settings);
  void hold(const Finding& finding);
  void hold(std::int64_t block, std::string_view text);

  /// The launch starts anew. Text that has been shown is not shown again.
  void begin_again();

  /// Shows the text, and the launch's final findings in place of those that are held.
  void end_launch(const Findings& findings);

  /// Shows those that are new, and has the process fail at its end if one calls for that.
  void announce(const Findings& findings, const Settings& settings);

  /// The findings so far no longer make the process fail, since the program has had to handle them.
  static void withdraw_failure();

  /// For what is the fault of this machine and not of the program, such as a lack of memory.
  void give_up(const std::string& reason, const Settings& settings);

  /// The latest reason for giving up since the last call, or nothing.
  std::string take_trouble();

  /// Shows what a launch holds, if it has run for at least `age`. True if a finding of that launch
  /// calls for failure.
  bool release(std::chrono::milliseconds age = {});

  /// Safe in a signal handler.
  bool is_running() const { return is_running_; }

  /// Keeps other threads out, as across a fork.
  std::timed_mutex& mutex() { return mutex_; }

 private:
  struct Text {
    std::string held;
    std::uint64_t printed = 0;  ///< The bytes that the block has printed in this attempt.
    std::uint64_t shown = 0;    ///< Those that have been shown, in any attempt.
  };

  void show_text();
  void show(const Findings& findings, const Settings& settings);

  std::timed_mutex mutex_;
  Findings shown_;
  std::string trouble_;

  // Of the launch in progress.
  std::atomic<bool> is_running_ = false;
  std::chrono::steady_clock::time_point start_;
  Settings settings_;
  std::vector<Finding> findings_;
  std::map<std::int64_t, Text> texts_;  ///< By block.
  std::uint64_t held_bytes_ = 0;
  std::uint64_t shown_bytes_ = 0;
};

}  // namespace tilecast_sim
