// Signals between cores: what they order, and how they hang.
#include "sim/support/twins.h"

namespace tilecast_sim::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class CoreSignals : public Floats {
 protected:
  void write_part(int64_t part) { DataCopy(y.tensor()[8 * part], loaded(x), 8); }
  static LocalTensor<int32_t> workspace() { return ub_at<int32_t>(4096); }

  Gm<int32_t> slots{std::vector<int32_t>(64)};
};

TEST_F(CoreSignals, AFlagOrdersOnlyWhatCameBeforeItOnItsPipe) {
  enum Fault { kNoWait, kWrongPipe, kSetTooEarly };
  for (const Fault fault : {kNoWait, kWrongPipe, kSetTooEarly}) {
    SCOPED_TRACE(fault);
    expect_error(Check::core_race, {.blocks = 3}, [&](bool mended) {
      const auto has = [&](Fault which) { return !mended && fault == which; };
      if (!has(kSetTooEarly) && GetBlockIdx() == 0) write_part(0);
      has(kWrongPipe) ? CrossCoreSetFlag<0, PIPE_V>(3) : CrossCoreSetFlag<0, PIPE_MTE3>(3);
      if (has(kSetTooEarly) && GetBlockIdx() == 0) write_part(0);
      if (!has(kNoWait)) CrossCoreWaitFlag(3);
      blame_next();
      if (GetBlockIdx() == 2) DataCopy(ub_at(1024), y.tensor(), 8);
    });
  }
}

TEST_F(CoreSignals, FlagsCountSoACoreMayRunAhead) {
  const auto kernel = [&] {
    for (int round = 0; round < 3; ++round) {
      DataCopy(y.tensor()[8 * (2 * round + GetBlockIdx())], loaded(x, 256 * round), 8);
      CrossCoreSetFlag<0, PIPE_MTE3>(1);
    }
    for (int round = 0; round < 3; ++round) {
      CrossCoreWaitFlag(17);
      EXPECT_EQ(y.tensor().GetValue(16 * round + 7), 7);
    }
  };
  EXPECT_THAT(run({.blocks = 2}, kernel), IsEmpty());
}

TEST_F(CoreSignals, ModeOneOrdersOnlyAPair) {
  for (const int reader : {1, 2}) {
    const auto findings = run({.blocks = 4}, [&] {
      if (GetBlockIdx() == 0) write_part(0);
      CrossCoreSetFlag<1, PIPE_MTE3>(0);
      CrossCoreWaitFlag<1>(0);
      if (GetBlockIdx() == reader) DataCopy(ub_at(1024), y.tensor(), 8);
    });
    EXPECT_EQ(std::ranges::count(findings, Check::core_race, &Finding::check), reader - 1);
    EXPECT_EQ(std::ranges::count(findings, Check::flag_misuse, &Finding::check), 1);
  }
}

TEST_F(CoreSignals, AWaitThatNothingSetsHangs) {
  const std::string text = expect_error(Check::flag_misuse, {.blocks = 3}, [&](bool mended) {
    if (mended || GetBlockIdx() != 1) CrossCoreSetFlag<0, PIPE_MTE3>(2);
    blame_next();
    CrossCoreWaitFlag(2);
  });
  EXPECT_THAT(text, HasSubstr("would hang"));
  expect_error(Check::flag_misuse, {.blocks = 2}, [&](bool mended) {
    if (mended && GetBlockIdx() == 1) IBSet(slots.tensor(), workspace(), 1, 2);
    blame_next();
    if (GetBlockIdx() == 0) IBWait(slots.tensor(), workspace(), 1, 2);
  });
  expect_error(Check::flag_misuse, {.blocks = 2}, [&](bool mended) {
    blame_next();
    WaitPreBlock(slots.tensor(), workspace());
    if (mended) NotifyNextBlock(slots.tensor(), workspace());
  });
}

TEST_F(CoreSignals, SlotsHandOnWhatTheyKnowAndLeaveOtherCoresOut) {
  expect_error(Check::core_race, {.blocks = 3}, [&](bool mended) {
    const auto block = static_cast<int32_t>(GetBlockIdx());
    if (block == 0) write_part(0);
    if (block == 1 || (block == 2 && mended)) IBWait(slots.tensor(), workspace(), block - 1, 0);
    if (block == 0 || (block == 1 && mended)) IBSet(slots.tensor(), workspace(), block, 0);
    blame_next();
    if (block != 0) DataCopy(ub_at(1024), y.tensor(), 8);
  });
  EXPECT_THAT(slots.values(), testing::Each(0));
}

TEST_F(CoreSignals, ASlotMustBeInTheWorkspace) {
  expect_error(Check::out_of_bounds, {}, [&](bool mended) {
    blame_next();
    IBSet(slots.tensor(), workspace(), 0, mended ? 7 : 64);
    IBWait(slots.tensor(), workspace(), 0, 7);
  });
}

TEST_F(CoreSignals, OrderedBlocksTakeTurnsRoundAfterRound) {
  std::vector<int64_t> order;
  const auto kernel = [&] {
    InitDetermineComputeWorkspace(slots.tensor(), workspace());
    for (int round = 0; round < 2; ++round) {
      WaitPreBlock(slots.tensor(), workspace());
      write_part(0);
      order.push_back(GetBlockIdx());
      NotifyNextBlock(slots.tensor(), workspace());
    }
  };
  EXPECT_THAT(run({.blocks = 3, .threads = 1}, kernel), IsEmpty());
  EXPECT_THAT(order, ElementsAre(0, 1, 2, 0, 1, 2));
}

}  // namespace
}  // namespace tilecast_sim::test
