#include "support/cpu_settings.h"

#include <fmt/core.h>
#include <hwy/targets.h>

#include <limits>
#include <string>
#include <vector>

#include "api/instruction_set.h"
#include "cpu/machine.h"
#include "support/checker.h"
#include "support/crash_note.h"

namespace tilecast::test {
namespace {

class ScopedTarget {
 public:
  explicit ScopedTarget(std::int64_t target) { hwy::SetSupportedTargetsForTest(target); }
  ScopedTarget(const ScopedTarget&) = delete;
  ScopedTarget& operator=(const ScopedTarget&) = delete;
  ~ScopedTarget() { hwy::SetSupportedTargetsForTest(0); }
};

/// The engine streams when a call outgrows the cache, so this pretends to have a tiny or a vast
/// one.
class ScopedStreaming {
 public:
  explicit ScopedStreaming(bool streaming) : earlier_(cpu::cache_bytes()) {
    cpu::set_cache_bytes(streaming ? 1 : std::numeric_limits<std::int32_t>::max());
  }
  ScopedStreaming(const ScopedStreaming&) = delete;
  ScopedStreaming& operator=(const ScopedStreaming&) = delete;
  ~ScopedStreaming() { cpu::set_cache_bytes(earlier_); }

 private:
  std::int64_t earlier_;
};

const std::vector<std::int64_t>& targets() {
  static const std::vector<std::int64_t> kTargets = runnable_targets();
  return kTargets;
}

testing::AssertionResult right_on_target(Checker& checker, const char* target) {
  for (const int threads : {1, 2, 3, 7}) {
    const ScopedThreads scoped_threads(threads);
    for (const bool streaming : {false, true}) {
      const ScopedStreaming scoped_streaming(streaming);
      const std::string settings =
          fmt::format("on {}, threads {}, streaming {}", target, threads, streaming);
      const CrashNote note(settings);
      testing::AssertionResult result = checker.check();
      if (!result) return result << settings;
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace

void on_every_target(const std::function<void()>& body) {
  for (const std::int64_t target : targets()) {
    const ScopedTarget scoped_target(target);
    SCOPED_TRACE(hwy::TargetName(target));
    body();
  }
}

testing::AssertionResult right_on_cpu(const Call& call) {
  if (targets().empty()) return testing::AssertionFailure() << "no instruction set is runnable";
  Checker checker(call);
  const CrashNote note(describe(call));
  for (const std::int64_t target : targets()) {
    const ScopedTarget scoped_target(target);
    testing::AssertionResult result = right_on_target(checker, hwy::TargetName(target));
    if (!result) return result;
  }
  return testing::AssertionSuccess();
}

}  // namespace tilecast::test
