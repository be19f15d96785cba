// The machine's records grow with what a kernel touches, and not with how long it runs.
#include <malloc.h>

#include <deque>

#include "sim/support/twins.h"

namespace tilecast_sim::test {
namespace {

using namespace AscendC;
using testing::IsEmpty;

std::int64_t heap_bytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<std::int64_t>(heap.uordblks + heap.hblkhd);
}

/// How much more of the heap is in use after `step` has been taken many times in one block.
std::int64_t growth_over(int steps, const std::function<void(int)>& step) {
  std::int64_t growth = 0;
  const auto kernel = [&] {
    const std::int64_t before = heap_bytes();
    for (int i = 0; i < steps; ++i) step(i);
    growth = heap_bytes() - before;
  };
  EXPECT_THAT(run(kernel), IsEmpty());
  return growth;
}

TEST(Growth, ALoopOverTheSameBytesKeepsLittle) {
  const Gm<float> x(counting<float>(256));
  const Gm<float> y(256);
  const auto step = [&](int /*i*/) {
    DataCopy(ub_at(0), x.tensor(), DataCopyParams(2, 1, 1, 0));
    PipeBarrier<PIPE_ALL>();
    DataCopy(y.tensor(), ub_at(0), 8);
    SyncAll();
  };
  EXPECT_LT(growth_over(100'000, step), 4 << 20);
}

TEST(Growth, SmallTilesAtAStrideKeepLittle) {
  constexpr int kTiles = 100'000;
  const Gm<float> x(std::vector<float>(16 * kTiles));
  const auto step = [&](int i) {
    DataCopy(ub_at(0), x.tensor()[16 * i], 8);
    PipeBarrier<PIPE_ALL>();
  };
  EXPECT_LT(growth_over(kTiles, step), 4 << 20);
}

TEST(Growth, StridedReadsAgainAndAgainKeepLittle) {
  LazyRangeMap<int> reads;
  for (std::uint64_t i = 0; i < 100'000; ++i) reads.assign({i % 7, 4, 2, 64}, {0, 128}, 1);
  EXPECT_LT(reads.backlog(), 3000U);
  EXPECT_EQ(reads.settled().find({32, 128})->range, (Range{64, 74}));
}

TEST(Growth, ALaunchCopiesNothingOfTheAllocationsThatItLeavesAlone) {
  std::deque<Gm<float>> idle;
  run([] {});
  for (int i = 0; i < 4000; ++i) idle.emplace_back(8);
  const std::int64_t before = heap_bytes();
  std::int64_t during = 0;
  run([&] { during = heap_bytes(); });
  EXPECT_LT(during - before, 100 << 10);
}

TEST(Growth, ARaceIsFoundAfterManyCopies) {
  constexpr int kTiles = 8200;
  const Gm<float> x(counting<float>(64));
  const Gm<float> y(8 * kTiles);
  const auto findings = run([&] {
    const auto tile = loaded(x);
    for (int i = 0; i < kTiles; ++i) DataCopy(y.tensor()[8 * i], tile, 8);
    blame_next();
    DataCopy(ub_at(256), y.tensor()[8 * (kTiles - 4000)], 8);
  });
  EXPECT_THAT(findings, testing::ElementsAre(is_error(Check::pipe_race, blamed_line)));
}

}  // namespace
}  // namespace tilecast_sim::test
