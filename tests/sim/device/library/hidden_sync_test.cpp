// The flags and barriers that calls have inside them, and those that they lack.
#include "sim/support/twins.h"

namespace tilecast_sim::test {
namespace {

using namespace AscendC;
using testing::IsEmpty;
using HiddenSync = Floats;

const Rig kByHand = {.auto_sync = false};

TEST_F(HiddenSync, ProgressionsStartOnTheScalarUnit) {
  for (const bool is_arange : {false, true}) {
    const auto kernel = [is_arange](bool mended) {
      const auto tile = ub_at(0);
      Duplicate(tile, 0.0F, 64);
      if (mended) hand_over<HardEvent::V_S>();
      blame_next();
      is_arange ? Arange(tile, 0.0F, 1.0F, 64) : CreateVecIndex(tile, 0.0F, 64);
      Abs(tile, tile, 64);
    };
    expect_error(Check::pipe_race, kByHand, kernel);
    EXPECT_THAT(run([&] { kernel(false); }), IsEmpty());
  }
}

TEST_F(HiddenSync, AReductionWaitsOnlyIfItEndsOnTheScalarUnit) {
  expect_error(Check::pipe_race, kByHand, [&](bool without_index) {
    ReduceMax(ub_at(1024), loaded(x), ub_at(2048), 64, !without_index);
    blame_next();
    EXPECT_EQ(ub_at(1024).GetValue(0), 63);
  });
}

TEST_F(HiddenSync, SelectHasABarrierExceptBeforeTheBitsOfModeZero) {
  expect_error(Check::pipe_race, kByHand, [&](bool mended) {
    const auto tile = loaded(x);
    const auto bits = ub_at<uint8_t>(1024);
    Compare(bits, tile, tile, CMPMODE::EQ, 64);
    const auto mode = mended ? SELMODE::VSEL_TENSOR_TENSOR_MODE : SELMODE::VSEL_CMPMASK_SPR;
    blame_next();
    Select(ub_at(2048), bits, tile, tile, mode, 64);
    Abs(tile, ub_at(2048), 64);
  });
}

TEST_F(HiddenSync, TheFlagFromVectorToVectorIsABarrier) {
  expect_error(Check::pipe_race, kByHand, [](bool mended) {
    Duplicate(ub_at(0), 1.0F, 64);
    mended ? SetFlag<HardEvent::V_V>(0) : WaitFlag<HardEvent::V_V>(0);
    blame_next();
    Abs(ub_at(0), ub_at(0), 64);
  });
}

TEST_F(HiddenSync, AutoSyncDoesNotCoverAGlobalSetValue) {
  expect_error(Check::pipe_race, {}, [&](bool mended) {
    DataCopy(ub_at(0), y.tensor(), 64);
    if (mended) hand_over<HardEvent::MTE2_S>();
    blame_next();
    y.tensor().SetValue(9, 1);
  });
}

TEST_F(HiddenSync, AutoSyncOrdersAnElementThatIsNeverUsed) {
  expect_error(Check::pipe_race, {}, [&](bool mended) {
    const auto tile = ub_at(0);
    DataCopy(tile, x.tensor(), 64);
    if (mended) refer_to(tile.tilecast_place(), sizeof(float), true, Site::here());
    blame_next();
    Abs(tile, tile, 64);
  });
}

TEST_F(HiddenSync, SyncAllWithCubeCoresWouldHang) {
  expect_error(Check::flag_misuse, {.blocks = 3}, [](bool mended) {
    blame_next();
    mended ? SyncAll<true>() : SyncAll<false>();
  });
}

}  // namespace
}  // namespace tilecast_sim::test
