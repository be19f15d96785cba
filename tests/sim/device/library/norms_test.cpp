// LayerNorm and its kin, Welford's method, and flash softmax.
#include <cmath>

#include "sim/device/library/slots.h"
#include "tiling/tiling_api.h"

namespace tilecast_sim::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;

// Eight numbers in a row have a variance of 5.25. With an epsilon of 1, they are scaled by 0.4.
LocalTensor<float> two_rows() { return holding(0, counting<float>(16, 1)); }
LocalTensor<float> twos() { return holding(1, std::vector<float>(16, 2)); }
LocalTensor<float> ramp() { return holding(2, counting<float>(16)); }
LocalTensor<float> result() { return holding(3); }
LocalTensor<float> mean() { return holding(4); }
LocalTensor<float> spread() { return holding(5); }

template <class Tiling, class Function>
Tiling tiling_of(Function function, uint32_t space = 4096) {
  Tiling it;
  function(TensorShape({1, 2, 8, 8}), space, sizeof(float), false, it);
  return it;
}

LayerNormTiling layers(uint32_t space = 4096) {
  LayerNormTiling it;
  GetLayerNormNDTilingInfo(TensorShape({1, 2, 8, 8}), space, sizeof(float), false, it);
  return it;
}

RUNS_CLEAN(Norms, LayerNormGivesTheVariance) {
  LayerNorm(result(), mean(), spread(), two_rows(), twos(), ramp(), 1.0F, layers());
  expect_near(result()[6], {8, 9.8, -2.8, -1});
  expect_near(mean(), {4.5, 12.5});
  expect_near(spread(), {5.25, 5.25});
}

TEST(Norms, LayerNormOfPaddedRowsGivesOneOverTheRoot) {
  LayerNormSeparateTiling pieces;  // It depends on the chip, which only the host can ask for.
  GetLayerNormNDTilingInfo(TensorShape({2, 3}), 4096, sizeof(float), false, true, pieces);
  const auto kernel = [&] {
    // Three numbers in a row have a variance of 2 / 3. The padding does not count.
    LayerNorm<float, float>(result(), mean(), spread(), two_rows(), twos(), ramp(), 10.0F / 3,
                            spare(), {2, 3, 8}, pieces);
    expect_near(result()[8], {-1, 1, 3});
    expect_near(mean(), {2, 10});
    expect_near(spread(), {0.5, 0.5});
  };
  EXPECT_THAT(run(kernel), testing::IsEmpty());
}

RUNS_CLEAN(Norms, NormalizeTakesItsStatistics) {
  const auto x = holding<half>(0, counting<float>(32));
  const auto y = holding<half>(3);
  Normalize<float, half, false, NLCFG_NOBETA>(y, spread(), holding(4, {1, 20}), holding(6, {3, 15}),
                                              x, twos(), {}, spare(), 1, {2, 16, 16});
  expect_near(y[14], {13, 14, -2, -1.5});
  expect_near(spread(), {0.5, 0.25});
}

RUNS_CLEAN(Norms, DeepNormScalesAndAddsFirst) {
  const TensorShape shape({1, 2, 8});
  DeepNormTiling tiling;
  ASSERT_TRUE(GetDeepNormTilingInfo(shape, shape, 4096, sizeof(float), false, false, tiling));
  DeepNorm(result(), mean(), spread(), two_rows(), twos(), ramp(), twos(), 2.0F, 4.0F, tiling);
  expect_near(result(), {-2.8, -1});
  expect_near(mean(), {11, 27});
  expect_near(spread(), {21, 21});
}

RUNS_CLEAN(Norms, GroupNormAndBatchNormWeighEachRow) {
  GroupNormTiling groups;
  GetGroupNormNDTilingInfo(TensorShape({1, 2, 2, 4}), 4096, sizeof(float), false, 1, groups);
  GroupNorm(result(), mean(), spread(), two_rows(), twos(), ramp(), 3.75F, groups);
  expect_near(result()[7], {-0.2, 1.2});
  expect_near(mean(), {8.5});
  expect_near(spread(), {21.25});

  const TensorShape shape({2, 1, 8});
  BatchNormTiling batches;
  ASSERT_TRUE(GetBatchNormNDTilingInfo(shape, shape, 4096, sizeof(float), false, batches));
  BatchNorm(result(), mean(), spread(), two_rows(), twos(), ramp(), 9.0F, batches);
  expect_near(result()[7], {-1.6, 2.6});
  expect_near(mean()[6], {11, 12});
  expect_near(spread()[7], {16});
}

RUNS_CLEAN(Norms, GradientsFollowTheChainRule) {
  std::vector<float> impulses(16);
  impulses[0] = 1;
  impulses[9] = 3;
  const auto dy = holding(6, impulses);
  const auto normal = holding(7);
  LayerNormGrad(result(), normal, dy, two_rows(), holding(5, {5.25, 5.25}), holding(4, {4.5, 12.5}),
                twos(), 1.0F, tiling_of<LayerNormGradTiling>(GetLayerNormGradNDTilingInfo));
  expect_near(result(), {0.504, -0.24});
  expect_near(normal[7], {1.4, -1.4});
  LayerNormGradBeta(mean(), spread(), normal, dy,
                    tiling_of<LayerNormGradBetaTiling>(GetLayerNormGradBetaNDTilingInfo));
  expect_near(mean(), {-1.4, -3, 0});
  expect_near(spread(), {1, 3, 0});
}

RUNS_CLEAN(Norms, WelfordAgreesWithTwoPasses) {
  const auto x = holding(0, counting<float>(24, 1));
  const auto means = holding(1, std::vector<float>(8));
  const auto squares = holding(2, std::vector<float>(8));
  const auto update = [&](int round, uint32_t used) {
    WelfordUpdate(means, squares, means, squares, x[8 * round], spare(),
                  {1, 8, used, 1.0F / static_cast<float>(round + 1)});
  };
  // The numbers from 1 to n have a variance of (n * n - 1) / 12.
  update(0, 8);
  update(1, 8);
  WelfordFinalize(mean(), spread(), means, squares, {2, 8, 2, 8, 0, 0, 1.0F / 8, 1.0F / 16});
  expect_near(mean(), {8.5});
  expect_near(spread(), {21.25});
  update(2, 1);
  const WelfordFinalizePara uneven = {3, 8, 3, 1, 2, 7, 1.0F / 8, 1.0F / 17};
  WelfordFinalize(mean(), spread(), means, squares, spare(), uneven);
  expect_near(mean(), {9});
  expect_near(spread(), {24});
  WelfordFinalize(holding(6), holding(7), means, squares,
                  holding<int32_t>(8, {3, 2, 2, 2, 2, 2, 2, 2}), uneven);
  expect_near(holding(6), {9});
  expect_near(holding(7), {24});
}

RUNS_CLEAN(Norms, WelfordRoundsEachStepToFloat) {
  // The new mean, 2^24 + 1, rounds down, so the second deviation is 2 and not 1.
  WelfordUpdate(mean(), spread(), holding(1, {0x1p24F}), holding(2, {0}), holding(0, {0x1p24F + 2}),
                {1, 8, 1, 0.5F});
  expect_near(mean(), {0x1p24F});
  expect_near(spread(), {4});
}

/// A row whose exponentials are `first`, `first + 1` and so on.
LocalTensor<float> logarithms(int first) {
  std::vector<float> values = counting<float>(8, first);
  for (float& value : values) value = std::log(value);
  return holding(0, values);
}

constexpr SoftMaxShapeInfo kOneRow = {1, 8, 1, 8};

RUNS_CLEAN(FlashSoftmax, CarriesItsSumIntoTheNextPiece) {
  const auto sum = holding(4);
  const auto max = holding(5);
  const auto rescale = holding(6);
  SoftmaxFlashV2<float, false>(result(), sum, max, logarithms(1), rescale, sum, max, {}, kOneRow);
  expect_near(result(), {1.0 / 8, 2.0 / 8});
  SoftmaxFlashV2<float, true>(result(), sum, max, logarithms(9), rescale, sum, max, spare(),
                              SoftMaxTiling(), kOneRow);
  expect_near(result(), {9.0 / 16, 10.0 / 16});
  expect_near(sum[7], {136.0 / 16});
  expect_near(max[7], {std::log(16.0F)});
  expect_near(rescale[7], {0.5});

  SoftmaxFlash(result(), sum, max, logarithms(9), rescale, sum, max, SoftMaxTiling(), true,
               kOneRow);
  expect_near(result(), {9.0 / 236, 10.0 / 236});
  expect_near(rescale, {136.0 / 236});
}

RUNS_CLEAN(FlashSoftmax, TheGradientTakesOffTheWeightedSum) {
  const auto y = holding(1, {0.5, 0.25, 0.25, 0, 0, 0, 0, 0});
  SoftmaxGrad(result(), two_rows(), y, SoftMaxTiling(), false, kOneRow);
  expect_near(result(), {-0.375, 0.0625, 0.3125, 0});
  SoftmaxGradFront(result(), two_rows(), y, spare(), SoftMaxTiling(), kOneRow);
  expect_near(result()[7], {1.75});
}

TEST(Norms, RefusesMisuse) {
  const auto refusals = [](const std::function<void()>& kernel) {
    return std::ranges::count(run(kernel), Check::bad_parameter, &Finding::check);
  };
  const auto normalise = [&](uint32_t bytes, uint32_t planned) {
    return refusals([&] {
      LayerNorm(result(), mean(), spread(), two_rows(), twos(), ramp(), spare(bytes), 1.0F,
                layers(planned));
    });
  };
  EXPECT_EQ(normalise(192, 4096), 0);
  EXPECT_EQ(normalise(160, 4096), 1);
  EXPECT_EQ(normalise(160, 160), 0);
  EXPECT_EQ(normalise(4096, 64), 1);
  const auto update = [&](uint32_t bytes, uint32_t rows) {
    return refusals([&] {
      WelfordUpdate(mean(), spread(), twos(), ramp(), two_rows(), spare(bytes), {rows, 8, 8, 1});
    });
  };
  EXPECT_EQ(update(512, 1), 0);
  EXPECT_EQ(update(480, 1), 1);
  EXPECT_EQ(update(512, 2), 1);
}

TEST(Norms, AnUndefinedValueSpoilsOnlyItsRow) {
  const auto read = [](int index) {
    return run([=] {
      LayerNorm(result(), mean(), spread(), holding(0, counting<float>(15)), twos(), ramp(), 1.0F,
                layers());
      result().GetValue(index);
    });
  };
  EXPECT_THAT(read(7), testing::IsEmpty());
  EXPECT_THAT(read(8), ElementsAre(testing::Field(&Finding::check, Check::uninitialized)));
}

}  // namespace
}  // namespace tilecast_sim::test
