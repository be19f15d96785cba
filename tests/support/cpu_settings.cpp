#include "support/cpu_settings.h"

#include <fmt/core.h>

#include <limits>
#include <string>
#include <vector>

#include "cpu/loop/loop.h"
#include "cpu/loop/maker.h"
#include "cpu/machine.h"
#include "support/checker.h"
#include "support/crash_note.h"

namespace tilecast::test {
namespace {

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

const std::vector<cpu::LoopMaker>& makers() {
  static const std::vector<cpu::LoopMaker> kMakers = cpu::runnable_loop_makers();
  return kMakers;
}

testing::AssertionResult holds_on_target(const Check& check, const std::string& target) {
  for (const int threads : {1, 2, 3, 7}) {
    const ScopedThreads scoped_threads(threads);
    for (const bool streaming : {false, true}) {
      const ScopedStreaming scoped_streaming(streaming);
      const std::string settings =
          fmt::format("on {}, threads {}, streaming {}", target, threads, streaming);
      const CrashNote note(settings);
      testing::AssertionResult result = check();
      if (!result) return result << settings;
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace

void on_every_target(const std::function<void()>& body) {
  for (const cpu::LoopMaker& maker : makers()) {
    const cpu::ScopedLoopMaker scoped_maker(maker);
    SCOPED_TRACE(cpu::describe_loop_maker());
    body();
  }
}

testing::AssertionResult right_on_cpu(const Call& call) {
  Checker checker(call);
  const CrashNote note(describe(call));
  return holds_in_every_cpu_setting([&] { return checker.check(); });
}

testing::AssertionResult holds_in_every_cpu_setting(const Check& check) {
  if (makers().empty()) return testing::AssertionFailure() << "no instruction set is runnable";
  for (const cpu::LoopMaker& maker : makers()) {
    const cpu::ScopedLoopMaker scoped_maker(maker);
    testing::AssertionResult result = holds_on_target(check, cpu::describe_loop_maker());
    if (!result) return result;
  }
  return testing::AssertionSuccess();
}

}  // namespace tilecast::test
