// Compares a back end with the reference.
#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "support/call.h"

namespace tilecast::test {

/// Works out the answer once, and can then check any number of runs of the call.
class Checker {
 public:
  explicit Checker(Call call);

  /// Puts the output's buffer back as it was and runs the call. The output must then have the
  /// reference's bits, NaN payloads aside, and no other byte of any buffer may have changed.
  testing::AssertionResult check(Backend backend = Backend::cpu);

 private:
  struct Snapshot {
    std::shared_ptr<GuardedBuffer> buffer;
    std::vector<std::byte> bytes;
  };

  std::string compare_output();

  Call call_;
  std::vector<Snapshot> before_;  ///< The output's buffer first, then every other one.
  std::vector<std::byte> expected_;
};

}  // namespace tilecast::test
