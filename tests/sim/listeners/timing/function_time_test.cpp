#include "sim/listeners/timing/function_time.h"

#include <gtest/gtest.h>

namespace tilecast_sim::test {
namespace {

const Architecture& ascend_950() { return *find_architecture(3510); }

/// The steps of a vector function, each with the number by which later ones name it.
struct Trace {
  std::uint32_t add(Work work, std::uint32_t source, std::uint32_t place,
                    std::uint32_t stride = 0) {
    steps.push_back({work, 4, 1, 1, {source, 0, 0}, stride, place});
    return steps.size();
  }

  timing::VectorTime time() const { return timing::function_time(steps, ascend_950().pace()); }

  std::vector<RegisterStep> steps;
};

TEST(FunctionTime, ResultsHoldUpOnlyTheStepsThatReadThem) {
  Trace chained;
  Trace apart;
  for (std::uint32_t i = 0; i < 1000; ++i) {
    chained.add(Work::divide, i, 1);
    apart.add(Work::divide, 0, 1);
  }
  EXPECT_NEAR(apart.time().occupied, 2000, 20);
  EXPECT_NEAR(chained.time().occupied, 14000, 1500);
}

TEST(FunctionTime, ShortInnerLoopsCostMoreThanOneLongLoop) {
  const auto cycles = [](std::uint32_t turns) {
    Trace trace;
    for (std::uint32_t row = 0; row < 600 / turns; ++row) {
      const std::uint32_t value = trace.add(Work::load, 0, 1);
      for (std::uint32_t i = 0; i < turns; ++i) trace.add(Work::store, value, 2);
    }
    return trace.time().occupied;
  };
  EXPECT_NEAR(cycles(600), 600, 20);
  EXPECT_NEAR(cycles(3), 200 * ascend_950().pace().inner_loop_cycles, 30);
}

TEST(FunctionTime, StridedStoresMeetInBanksOnlyWithEvenStrides) {
  const auto conflicts = [](std::uint32_t stride) {
    Trace trace;
    for (int i = 0; i < 100; ++i) trace.add(Work::store_strided, 0, 1, stride);
    return trace.time().conflicts;
  };
  EXPECT_EQ(conflicts(145), 0);
  EXPECT_EQ(conflicts(144), 600);
}

TEST(FunctionTime, ChipsDifferInTheBandwidthOfTheirMemory) {
  const auto bandwidth = [](const char* chip) {
    return timing::costs_of(*find_chip(chip)).value_or(timing::Costs{}).hbm_bandwidth;
  };
  EXPECT_EQ(bandwidth("Ascend950PR_9589"), 1.6e6);
  EXPECT_NEAR(bandwidth("Ascend950DT_9581"), 4.1e6, 0.1e6);
}

}  // namespace
}  // namespace tilecast_sim::test
