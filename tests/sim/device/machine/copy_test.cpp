// Copies, and the buffers and queues that they go through.
#include "sim/support/twins.h"

namespace tilecast_sim::test {
namespace {

using namespace AscendC;
using testing::IsEmpty;

using Copies = Floats;
using Queues = Floats;
using Values = std::vector<float>;

/// The first `count` elements of UB, which held -1, after `copy` has had them.
Values ub_after(uint32_t count, const std::function<void(const LocalTensor<float>&)>& copy) {
  Values values(count);
  const auto kernel = [&] {
    const auto tile = ub_at(0);
    for (uint32_t i = 0; i < 64; ++i) tile.SetValue(i, -1);
    copy(tile);
    for (uint32_t i = 0; i < count; ++i) values[i] = tile.GetValue(i);
  };
  EXPECT_THAT(run(kernel), IsEmpty());
  return values;
}

Values first(const Gm<float>& gm, std::size_t count) {
  Values values = gm.values();
  values.resize(count);
  return values;
}

TEST_F(Copies, CountsRoundDown) {
  run([&] { DataCopy(y.tensor(), loaded(x), 15); });
  EXPECT_EQ(first(y, 10), (Values{0, 1, 2, 3, 4, 5, 6, 7, 0, 0}));
}

TEST_F(Copies, GapsOfDataCopyCountBlocksInEveryDirection) {
  const DataCopyParams params(2, 1, 2, 1);
  const auto expect = [](const Values& values, float untouched) {
    for (int i = 0; i < 32; ++i)
      EXPECT_EQ(values[i], i < 8 ? i : i >= 16 && i < 24 ? i + 8 : untouched) << i;
  };
  expect(ub_after(32, [&](auto& tile) { DataCopy(tile, x.tensor(), params); }), -1);
  expect(ub_after(32, [&](auto& tile) { DataCopy(tile, loaded(x, 256), params); }), -1);
  EXPECT_THAT(run([&] { DataCopy(y.tensor(), loaded(x), params); }), IsEmpty());
  expect(y.values(), 0);
}

TEST_F(Copies, EachPaddedBurstTakesItsOwnSlot) {
  const auto copy = [&](auto& tile) {
    DataCopyPad(tile, x.tensor()[1], DataCopyExtParams(2, 12, 4, 1, 0), {true, 2, 1, 9});
  };
  EXPECT_EQ(ub_after(25, copy), (Values{9,  9,  1,  2, 3, 9, 9, 9, -1, -1, -1, -1, -1,
                                        -1, -1, -1, 9, 9, 5, 6, 7, 9,  9,  9,  -1}));
}

TEST_F(Copies, TheOlderPaddingHoldsBits) {
  const auto copy = [&](auto& tile) {
    DataCopyPad(tile, x.tensor(), DataCopyParams(1, 8, 0, 0), {true, 0, 1, 0x40400000});
  };
  EXPECT_EQ(ub_after(4, copy), (Values{0, 1, 3, 3}));
}

TEST_F(Copies, SetPadValueServesWithoutIsPad) {
  const auto copy = [&](auto& tile) {
    SetPadValue(5.0F);
    DataCopyPad(tile, x.tensor(), one_burst(8), {false, 1, 0, 9});
  };
  EXPECT_EQ(ub_after(4, copy), (Values{5, 0, 1, 5}));
}

TEST_F(Copies, PaddedStoresAreExact) {
  const auto kernel = [&] {
    const auto tile = loaded(x);
    DataCopyPad(y.tensor()[1], tile[8], DataCopyExtParams(2, 8, 1, 4, 0));
    DataCopyPad(y.tensor()[7], tile[8], DataCopyParams(2, 4, 0, 0));
  };
  EXPECT_THAT(run(kernel), IsEmpty());
  EXPECT_EQ(first(y, 10), (Values{0, 8, 9, 0, 24, 25, 0, 8, 16, 0}));
}

TEST_F(Copies, ZeroCountsDoNothing) {
  const auto copy = [&](auto& tile) {
    DataCopy(tile, x.tensor(), 0);
    DataCopy(tile, x.tensor(), DataCopyParams(0, 1, 0, 0));
    DataCopyPad(tile, x.tensor(), one_burst(0), {true, 1, 1, 0});
  };
  EXPECT_EQ(ub_after(1, copy), Values{-1});
}

template <class T>
void expect_atomics() {
  const Gm<T> terms(counting<T>(64, -3));
  const Gm<T> results(std::vector<T>(96, static_cast<T>(2)));
  const auto kernel = [&] {
    const auto tile = loaded(terms);
    SetAtomicAdd<T>();
    DataCopy(results.tensor(), tile, 32);
    SetAtomicMax<T>();
    DataCopy(results.tensor()[32], tile, 32);
    SetAtomicMin<T>();
    DataCopy(results.tensor()[64], tile, 32);
    SetAtomicNone();
  };
  EXPECT_THAT(run({.blocks = 2}, kernel), IsEmpty());
  const std::vector<T> values = results.values();
  for (int i = 0; i < 32; ++i) {
    EXPECT_EQ(static_cast<float>(values[i]), 2 + 2 * (i - 3));
    EXPECT_EQ(static_cast<float>(values[32 + i]), std::max(2, i - 3));
    EXPECT_EQ(static_cast<float>(values[64 + i]), std::min(2, i - 3));
  }
}

TEST_F(Copies, AtomicsOfEachType) {
  expect_atomics<int8_t>();
  expect_atomics<int16_t>();
  expect_atomics<int32_t>();
  expect_atomics<half>();
  expect_atomics<bfloat16_t>();
  expect_atomics<float>();
}

TEST_F(Copies, UbIsGarbageAgainAfterAnUncheckedWrite) {
  for (int launch = 0; launch < 2; ++launch) {
    run([] {
      auto* element = reinterpret_cast<float*>(ub_at(4096).GetPhyAddr());
      EXPECT_NE(*element, *element);
      *element = 1;
    });
  }
}

TEST_F(Queues, BuffersAreConsecutiveAndTakenInTurn) {
  const auto kernel = [] {
    TPipe pipe;
    TBuf<> scratch;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(scratch, 1);
    pipe.InitBuffer(queue, 2, 33);
    for (const uint32_t address : {32, 96, 32}) {
      auto tile = queue.AllocTensor<float>();
      EXPECT_EQ(static_cast<uint32_t>(tile.GetPhyAddr()), address);
      EXPECT_EQ(tile.GetSize(), 16U);
      EXPECT_TRUE(queue.HasIdleBuffer() && queue.VacantInQue());
      queue.EnQue(tile);
      EXPECT_TRUE(queue.HasTensorInQue() && !queue.VacantInQue());
      queue.FreeTensor(tile = queue.DeQue<float>());
    }
  };
  EXPECT_THAT(run(kernel), IsEmpty());
}

TEST_F(Queues, DepthZeroWorksInPlace) {
  const auto kernel = [&] {
    TPipe pipe;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 0> queue;
    pipe.InitBuffer(queue, 2, 128);
    LocalTensor<float> tile;
    for (int at = 0; at < 256; at += 32) {
      queue.AllocTensor(tile);
      DataCopy(tile, x.tensor()[at], 32);
      queue.EnQue(tile);
      queue.DeQue(tile);
      DataCopy(y.tensor()[at], tile, 32);
      queue.FreeTensor(tile);
    }
  };
  EXPECT_THAT(run(kernel), IsEmpty());
  EXPECT_EQ(y.values(), x.values());
}

TEST_F(Queues, StatedPositionsLetOneBufferServeThreePipes) {
  const auto kernel = [&] {
    TPipe pipe;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
    pipe.InitBuffer(queue, 1, 128);
    for (int at = 0; at < 256; at += 32) {
      auto tile = queue.AllocTensor<float>();
      DataCopy(tile, x.tensor()[at], 32);
      queue.EnQue<TPosition::GM, TPosition::VECIN>(tile);
      tile = queue.DeQue<TPosition::GM, TPosition::VECIN, float>();
      Add(tile, tile, tile, 32);
      queue.EnQue<TPosition::VECOUT, TPosition::GM>(tile);
      tile = queue.DeQue<TPosition::VECOUT, TPosition::GM, float>();
      DataCopy(y.tensor()[at], tile, 32);
      queue.FreeTensor(tile);
    }
  };
  EXPECT_THAT(run({.auto_sync = false}, kernel), IsEmpty());
  EXPECT_EQ(y.values().back(), 510);
}

TEST_F(Queues, LocalMemAllocatorRoundsUpToBlocks) {
  const auto kernel = [] {
    LocalMemAllocator<Hardware::UB> allocator;
    EXPECT_EQ(allocator.Alloc<float>(9).GetSize(), 9U);
    EXPECT_EQ(static_cast<uint32_t>(allocator.Alloc<half, 1>().GetPhyAddr()), 64U);
    EXPECT_EQ(allocator.GetCurAddr(), 96U);
  };
  EXPECT_THAT(run(kernel), IsEmpty());
}

}  // namespace
}  // namespace tilecast_sim::test
