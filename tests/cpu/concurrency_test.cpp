#include <gtest/gtest.h>

#include <thread>
#include <vector>

#include "support/checker.h"
#include "support/child.h"
#include "support/cpu_settings.h"
#include "support/random_call.h"

namespace tilecast::test {
namespace {

/// Calls that are large enough for threads, and that need scratch memory.
std::vector<Checker> large_calls(int count) {
  Random random(11);
  const Recipe recipe = {.types = {DType::f32, DType::f16, DType::i64},
                         .mixed = 30,
                         .broadcast = 20,
                         .inputs = {.permuted = 50}};
  std::vector<Checker> checkers;
  while (std::ssize(checkers) < count) {
    checkers.emplace_back(random_call(random, {400, 301}, recipe));
  }
  return checkers;
}

void check_repeatedly(Checker& checker) {
  for (int round = 0; round < 10; ++round) ASSERT_TRUE(checker.check());
}

TEST(Concurrency, SeveralCallersAtOnce) {
  const ScopedThreads threads(3);
  std::vector<Checker> checkers = large_calls(6);
  std::vector<std::thread> callers;
  callers.reserve(checkers.size());
  for (Checker& checker : checkers) callers.emplace_back([&checker] { check_repeatedly(checker); });
  // The limit may change while calls are running.
  for (int round = 0; round < 100; ++round) {
    set_num_threads(1 + round % 4);
    std::this_thread::yield();
  }
  for (std::thread& caller : callers) caller.join();
}

TEST(Concurrency, CallsFromInsideAnOpenMpRegion) {
  const ScopedThreads threads(3);
  std::vector<Checker> checkers = large_calls(4);
#pragma omp parallel for num_threads(4)
  for (int i = 0; i < 4; ++i) check_repeatedly(checkers[i]);
#pragma omp parallel num_threads(2)
#pragma omp single
  check_repeatedly(checkers[0]);
}

TEST(Concurrency, ChildAndGrandchildAfterFork) {
  const ScopedThreads threads(3);
  Checker checker = large_calls(1)[0];
  const auto works = [&] { return static_cast<bool>(checker.check()); };
  ASSERT_TRUE(works());  // Starts the threads, which the child will lack.
  EXPECT_TRUE(holds_in_child([&] {
    const bool at_first = works();
    set_num_threads(2);
    return at_first && works() && holds_in_child(works);
  }));
  EXPECT_TRUE(works());
}

TEST(Threads, LimitIsForTheWholeProcess) {
  EXPECT_GE(get_num_threads(), 1);
  const ScopedThreads threads(5);
  EXPECT_EQ(get_num_threads(), 5);
  std::thread([] { EXPECT_EQ(get_num_threads(), 5); }).join();
  EXPECT_THROW(set_num_threads(0), ValueError);
  EXPECT_THROW(set_num_threads(-1), ValueError);
  EXPECT_EQ(get_num_threads(), 5);
}

}  // namespace
}  // namespace tilecast::test
