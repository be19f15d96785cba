#include "sim/dav_3510/rig.h"
#include "sim/listeners/timing/profiled.h"

namespace tilecast_sim::test {
namespace {

using namespace AscendC;

constexpr uint32_t kTimedTile = 8192;

LocalTensor<float> timed_tile(uint32_t index) {
  return {TPosition::VECCALC, index * kTimedTile * 4, kTimedTile};
}

/// Loads and computes 16 tiles, with a Mutex for each of its buffers.
Profile with_buffers(uint8_t buffers, const GlobalTensor<float>& x) {
  return profiled(Detail::advice, on_950(), [&] {
    for (uint32_t i = 0; i < 16; ++i) {
      const auto id = static_cast<uint8_t>(i % buffers);
      Mutex::Lock<PIPE_MTE2>(id);
      DataCopy(timed_tile(id), x, kTimedTile);
      Mutex::Unlock<PIPE_MTE2>(id);
      Mutex::Lock<PIPE_V>(id);
      for (int pass = 0; pass < 4; ++pass) Sqrt(timed_tile(id), timed_tile(id), kTimedTile);
      Mutex::Unlock<PIPE_V>(id);
    }
  });
}

TEST(TimingOn950, OneMutexMakesPipesTakeTurnsAndTwoSaveWhatTheAdviceSays) {
  const Gm<float> x(counting<float>(kTimedTile));
  const Profile single = with_buffers(1, x.tensor());
  EXPECT_NEAR(single.microseconds - single.launch_us,
              single.busy_us[index_of(Pipe::mte2)] + single.busy_us[index_of(Pipe::vector)], 0.1);
  const auto advice = std::ranges::find(single.advice, "double_buffering", &Advice::kind);
  ASSERT_NE(advice, single.advice.end());
  EXPECT_NEAR((single.microseconds - with_buffers(2, x.tensor()).microseconds) / advice->saves_us,
              1, 0.1);
}

TEST(TimingOn950, NddmaReadsItsSourceOnceAndPaysForEachRow) {
  const Gm<float> x(counting<float>(kTimedTile));
  const auto cycles = [&](uint32_t row) {
    const Profile profile = profiled(Detail::times, on_950(), [&] {
      const NdDmaLoopInfo<2> loops = {{1, 0}, {1, row}, {row, kTimedTile / row}, {0, 0}, {0, 0}};
      DataCopy<float, 2>(timed_tile(0), x.tensor(), NdDmaParams<float, 2>{loops, 0});
    });
    EXPECT_EQ(profile.counts.dma_bytes, row * 4);
    return profile.busy_us[index_of(Pipe::mte2)] * 1650;
  };
  const Pace pace = find_architecture(3510)->pace();
  EXPECT_NEAR(cycles(2) - cycles(4), 2048 * pace.dma_burst_cycles, 1);
}

}  // namespace
}  // namespace tilecast_sim::test
