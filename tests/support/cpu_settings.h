// The settings that steer the CPU engine down different paths. None may change a result.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <functional>

#include "support/call.h"

namespace tilecast::test {

class ScopedThreads {
 public:
  explicit ScopedThreads(int count) : earlier_(get_num_threads()) { set_num_threads(count); }
  ScopedThreads(const ScopedThreads&) = delete;
  ScopedThreads& operator=(const ScopedThreads&) = delete;
  ~ScopedThreads() { set_num_threads(earlier_); }

 private:
  int earlier_;
};

/// Runs `body` with native code, and interpreted with each instruction set that this machine has.
void on_every_target(const std::function<void()>& body);

using Check = std::function<testing::AssertionResult()>;

/// Runs `check` in each of those ways, at 1, 2, 3 and 7 threads, with and without streaming stores.
testing::AssertionResult holds_in_every_cpu_setting(const Check& check);

/// Checks the call against the reference in every setting. The result stays in `call.out`.
testing::AssertionResult right_on_cpu(const Call& call);

}  // namespace tilecast::test
