// A launch has the same outcome on any number of host threads.
#include "sim/support/bench.h"

namespace tilecast_sim::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::IsEmpty;

void pass_through(const GlobalTensor<float>& to, const GlobalTensor<float>& from, uint32_t count) {
  TPipe pipe;
  TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
  pipe.InitBuffer(queue, 1, count * sizeof(float));
  LocalTensor<float> tile = queue.AllocTensor<float>();
  DataCopy(tile, from, count);
  queue.EnQue(tile);
  tile = queue.DeQue<float>();
  DataCopy(to, tile, count);
  queue.FreeTensor(tile);
}

TEST(Schedule, IndependentBlocksBeyondTheCoresAllRun) {
  const Gm<float> x(counting<float>(800));
  const Gm<float> y(800);
  const auto kernel = [&] {
    pass_through(y.tensor()[8 * GetBlockIdx()], x.tensor()[8 * GetBlockIdx()], 8);
  };
  EXPECT_THAT(run({.blocks = 100}, kernel), IsEmpty());
  EXPECT_EQ(y.values(), x.values());
}

TEST(Schedule, ARaceGivesTheResultOfRunningInOrder) {
  for (int attempt = 0; attempt < 20; ++attempt) {
    const Gm<float> x(counting<float>(8 * 33));
    const auto kernel = [&] {
      pass_through(x.tensor()[8 * GetBlockIdx() + 8], x.tensor()[8 * GetBlockIdx()], 8);
    };
    const std::vector<Finding> findings = run({.blocks = 32, .threads = 4}, kernel);
    ASSERT_EQ(findings.size(), 1U);
    EXPECT_EQ(findings[0].check, Check::core_race);
    EXPECT_EQ(findings[0].block, 1);
    EXPECT_EQ(x.values().back(), 7);
  }
}

TEST(Schedule, SyncAllLetsEachBlockReadWhatALaterOneWrote) {
  const Gm<float> x(counting<float>(8 * 48));
  const Gm<float> middle(8 * 48);
  const Gm<float> y(8 * 48);
  const auto kernel = [&] {
    const int64_t mine = 8 * GetBlockIdx();
    pass_through(middle.tensor()[mine], x.tensor()[mine], 8);
    SyncAll();
    pass_through(y.tensor()[mine], middle.tensor()[8 * 47 - mine], 8);
  };
  EXPECT_THAT(run({.blocks = 48}, kernel), IsEmpty());
  EXPECT_EQ(y.values().front(), 8 * 47);
  EXPECT_EQ(y.values().back(), 7);
}

TEST(Schedule, StartingAgainRestoresAFreshAllocation) {
  const Gm<uint32_t> y(64);
  const uint32_t garbage = y.values()[0];
  run({.blocks = 2}, [&] {
    y.tensor().SetValue(16 * GetBlockIdx(), y.tensor().GetValue(16 * GetBlockIdx()) + 1);
    SyncAll();
  });
  EXPECT_EQ(y.values()[0], garbage + 1);
  EXPECT_EQ(y.values()[16], garbage + 1);
}

TEST(Schedule, SyncAllWithMoreBlocksThanCoresIsReportedAtOnce) {
  const auto findings = run({.blocks = 5, .cores = 4}, [] { SyncAll(); });
  EXPECT_THAT(findings, ElementsAre(is_error(Check::flag_misuse, __LINE__ - 1)));
}

TEST(Schedule, AtomicSumsAreTakenInTheOrderOfBlocks) {
  // In any order but this one, the ones are not all lost.
  std::vector<float> terms(8 * 16, 1);
  std::fill_n(terms.begin(), 8, 0x1p24F);
  const Gm<float> x(terms);
  const Gm<float> sum(std::vector<float>(8, 0));
  const auto kernel = [&] {
    const LocalTensor<float> tile(TPosition::VECCALC, 0, 8);
    DataCopy(tile, x.tensor()[8 * GetBlockIdx()], 8);
    PipeBarrier<PIPE_ALL>();
    SetAtomicAdd<float>();
    DataCopy(sum.tensor(), tile, 8);
    SetAtomicNone();
  };
  EXPECT_THAT(run({.blocks = 16, .threads = 4}, kernel), IsEmpty());
  EXPECT_EQ(sum.values(), std::vector<float>(8, 0x1p24F));
}

}  // namespace
}  // namespace tilecast_sim::test
