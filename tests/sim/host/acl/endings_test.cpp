// What the user sees when a launch does not end, and under limits.
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <deque>
#include <fstream>

#include "sim/device/machine/faults.h"
#include "sim/host/acl/fixture.h"
#include "sim/host/acl/instrumented.h"
#include "sim/support/twins.h"

namespace tilecast_sim::test {
namespace {

using namespace AscendC;
using testing::ExitedWithCode;
using testing::KilledBySignal;

constexpr const char* kTextAndError = "reached 7\n.*error: .*misaligned";

std::uint64_t address_space_in_use() {
  std::uint64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * getpagesize();
}

/// Its functions are for the child of a death test, where all output goes to standard error.
class Endings : public Acl {
 protected:
  static void announce(bool is_strict = false) {
    dup2(STDERR_FILENO, STDOUT_FILENO);
    Device::get().configure({.threads = 2, .is_strict = is_strict, .findings_file = {}});
  }

  /// Both blocks print and make an error, and then do `last`.
  void launch_that(const std::function<void()>& last) {
    announce();
    const auto kernel = [&] {
      PRINTF("reached %d\n", 7);
      Duplicate(ub_at(0)[1], 1.0F, 8);
      last();
    };
    start(first, kernel, 2);
  }

  [[noreturn]] static void never_end() {
    for (;;) pause();
  }
};

TEST_F(Endings, ExitAndAbortInAKernelLoseNothing) {
  EXPECT_EXIT(launch_that([] { std::exit(0); }), ExitedWithCode(1), kTextAndError);
  EXPECT_EXIT(launch_that([] { std::quick_exit(0); }), ExitedWithCode(1), kTextAndError);
  EXPECT_EXIT(launch_that([] { std::abort(); }), KilledBySignal(SIGABRT), kTextAndError);
}

TEST_F(Endings, AHostWithoutMemoryCannotJudgeUnlessAnErrorIsKnown) {
  const auto starve = [this] {
    announce();
    start(second, [] { throw std::bad_alloc(); });
    std::exit(aclrtSynchronizeStream(second) == ACL_ERROR_INTERNAL_ERROR ? 0 : 3);
  };
  EXPECT_EXIT(starve(), ExitedWithCode(2), "cannot judge: .*out of memory");
  EXPECT_EXIT((launch_that([] {}), starve()), ExitedWithCode(1), kTextAndError);
}

TEST_F(Endings, SignalsLoseNothing) {
  for (const int signal : {SIGINT, SIGTERM}) {
    const auto interrupted = [signal] {
      kill(getpid(), signal);
      never_end();
    };
    EXPECT_EXIT((std::signal(signal, SIG_DFL), launch_that(interrupted)), KilledBySignal(signal),
                kTextAndError);
  }
}

TEST_F(Endings, AnEndlessLaunchShowsItsFindingsWithoutBeingAsked) {
  const auto killed_once_shown = [] {
    while (lseek(STDERR_FILENO, 0, SEEK_CUR) < 100) usleep(10'000);
    kill(getpid(), SIGKILL);
  };
  EXPECT_EXIT((alarm(60), launch_that(killed_once_shown)), KilledBySignal(SIGKILL), kTextAndError);
}

TEST_F(Endings, MuchTextIsShownAsItComesAndOnlyOnce) {
  constexpr int kLines = 20'000;
  const std::string line(1000, 'x');
  std::atomic<bool> was_shown_early = false;
  std::atomic<bool> has_printed = false;
  Device::get().configure({.threads = 2, .findings_file = {}});
  testing::internal::CaptureStdout();
  const auto kernel = [&] {
    for (int i = 0; GetBlockIdx() == 0 && i < kLines; ++i) PRINTF("%s", line.c_str());
    if (GetBlockIdx() == 0) {
      was_shown_early = lseek(STDOUT_FILENO, 0, SEEK_CUR) > 0;
      has_printed = true;
    }
    while (!has_printed) usleep(1000);
    SyncAll();  // Starts the launch anew, in turns.
  };
  Device::get().run({"test", Site::here(), 2, kernel});
  EXPECT_EQ(testing::internal::GetCapturedStdout().size(), kLines * line.size());
  EXPECT_TRUE(was_shown_early);
}

TEST_F(Endings, AWarningFailsOnlyAStrictProgram) {
  const auto warn = [this](bool is_strict) {
    announce(is_strict);
    start(first, [] { ub_at(0, 1 << 20); });
    std::exit(aclrtSynchronizeStream(first) == ACL_SUCCESS ? 0 : 3);
  };
  EXPECT_EXIT(warn(false), ExitedWithCode(0), "warning: ");
  EXPECT_EXIT(warn(true), ExitedWithCode(1), "warning: ");
}

TEST(AddressSpace, AllCoresRunInLittleOfIt) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // A new process, which has reserved nothing.
  const auto limited = [] {
    const rlim_t bytes = address_space_in_use() + (rlim_t{3} << 30);
    const rlimit limit = {bytes, bytes};
    setrlimit(RLIMIT_AS, &limit);
    std::deque<Gm<float>> many;
    for (int i = 0; i < 2000; ++i) many.emplace_back(8);
    catch_kernel_faults();
    const auto findings = run({.blocks = 48}, [] {
      SyncAll();
      instrumented::load(reinterpret_cast<float*>(ub_at(0).GetPhyAddr()), 1 << 28);
    });
    for (const Finding& finding : findings) std::fputs(to_text(finding).c_str(), stderr);
    std::_Exit(static_cast<int>(findings.size()));
  };
  EXPECT_EXIT(limited(), ExitedWithCode(1), "reaches byte 1073741824 of UB");
}

}  // namespace
}  // namespace tilecast_sim::test
