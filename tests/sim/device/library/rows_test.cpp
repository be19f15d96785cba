// Sorting, gated activations and the functions of rows.
#include <cmath>

#include "sim/device/library/slots.h"
#include "tiling/tiling_api.h"

namespace tilecast_sim::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::IsEmpty;

/// Sorted lists of two, in which each score's index is ten times as large.
MrgSortSrcList<float> lists_of(const std::vector<float>& scores) {
  const auto pairs = holding(0);
  for (std::uint32_t i = 0; i < scores.size(); ++i) {
    pairs.SetValue(2 * i, scores[i]);
    pairs.ReinterpretCast<uint32_t>().SetValue(2 * i + 1, 10 * static_cast<uint32_t>(scores[i]));
  }
  return {pairs, pairs[4], pairs[8], pairs[12]};
}

constexpr uint16_t kTwoEach[] = {2, 2, 2, 2};
constexpr CumSumConfig kDownColumns = {false, false, true};

RUNS_CLEAN(Rows, SortKeepsTheOrderOfEqualScores) {
  const auto scores = holding<half>(0);
  const auto indexes = holding<uint32_t>(1, counting<float>(64));
  for (int i = 0; i < 64; ++i) scores.SetValue(i, half(i % 3));
  auto tmp = holding<half>(2);
  const auto sorted = holding<half>(3);
  Sort32(sorted, scores, indexes, 2);
  Extract(holding<half>(4), holding<uint32_t>(5), sorted, 2);
  expect_near(holding<uint32_t>(5)[9], {29, 1, 4});
  expect_near(holding<uint32_t>(5)[31], {30, 32, 35});
  LocalTensor<half> packed;
  Concat(packed, scores, tmp, 4);
  Sort<half, true>(sorted, packed, indexes, tmp, 2);
  Extract(holding<half>(4), holding<uint32_t>(5), sorted, 2);
  expect_near(holding<half>(4)[20], {2, 1});
  expect_near(holding<uint32_t>(5)[19], {59, 62, 1});
  EXPECT_EQ(sorted.ReinterpretCast<uint32_t>().GetValue(3), 5U);
  EXPECT_EQ(GetSortLen<half>(3), 12U);
}

RUNS_CLEAN(Rows, MergeRepeatsOrStopsAtAnEmptyList) {
  const auto lists = lists_of({9, 1, 8, 7, 6, 2, 5, 3, 4, 1, 4, 2, 6, 3, 9, 5});
  const auto merged = holding(1);
  const auto indexes = [&](int count) {
    std::vector<uint32_t> found(count);
    for (int i = 0; i < count; ++i) found[i] = holding<uint32_t>(1).GetValue(2 * i + 1);
    return found;
  };
  MrgSort(merged, lists, {kTwoEach, false, 15, 2});
  EXPECT_THAT(indexes(11), ElementsAre(90, 80, 70, 60, 50, 30, 20, 10, 90, 60, 50));
  MrgSort(merged, lists, {kTwoEach, false, 3, 1});
  EXPECT_THAT(indexes(5), ElementsAre(90, 80, 70, 10, 50));
  uint32_t taken[4] = {};
  MrgSort<float, true>(merged, lists, kTwoEach, taken, 7, 1);
  EXPECT_THAT(taken, ElementsAre(1, 2, 0, 0));
}

TEST(Rows, SortFollowsUndefinedIndexesAndScores) {
  const auto sort = [](int scores_set) {
    Duplicate(holding(0), 1.0F, scores_set);
    Sort32(holding(2), holding(0), holding<uint32_t>(1, {7}), 1);
    return holding<uint32_t>(2);
  };
  const auto finds = [](const std::function<void()>& kernel) {
    const std::vector<Finding> findings = run(kernel);
    return findings.size() == 1 && findings[0].check == Check::uninitialized;
  };
  EXPECT_THAT(run([&] { EXPECT_EQ(sort(32).GetValue(1), 7U); }), IsEmpty());
  EXPECT_TRUE(finds([&] { sort(32).GetValue(3); }));
  EXPECT_TRUE(finds([&] { sort(31).GetValue(1); }));
}

TEST(Rows, SortRefusesMisuse) {
  const auto lists = [] { return lists_of(std::vector<float>(16, 1)); };
  FINDS(is_error, bad_parameter, MrgSort(holding(1), lists(), {kTwoEach, false, 5, 1}));
  FINDS(is_error, bad_parameter, MrgSort(holding(1), lists(), {kTwoEach, false, 7, 2}));
  FINDS(is_error, bad_parameter, MrgSort(holding(0), lists(), {kTwoEach, false, 3, 1}));
  const auto indexes = [] { return holding<uint32_t>(1); };
  FINDS(is_error, out_of_bounds, Sort32(holding(2), holding(0), indexes(), 17));
  FINDS(is_error, out_of_bounds, Sort32(holding(2), holding(47), indexes(), 255));
  const auto full = [&](LocalTensor<float> tmp, TILECAST_HERE) {
    Sort<float, true>(holding(2), holding(0), indexes(), tmp, 2, site);
  };
  FINDS(is_error, bad_parameter, full(holding(3)[1000]));
}

RUNS_CLEAN(Rows, GatesMultiplyTheFirstByAnActivationOfTheSecond) {
  const auto y = holding(2);
  SwiGLU(y, holding(0, {2, 3}), holding(1, {1, -1}), 2.0F, 2);
  expect_near(y, {1.761594F, -0.357609F});
  GeGLU(y, holding(0), holding(1), 2);
  expect_near(y, {1.682384F, -0.476424F});
  using Brain = bfloat16_t;
  ReGlu(holding<Brain>(2), holding<Brain>(0, {2, 3}), holding<Brain>(1, {4, -1}),
        holding<uint8_t>(3), 2);
  expect_near(holding<Brain>(2), {8, 0});
}

RUNS_CLEAN(Rows, SoftmaxLeavesOutThePadding) {
  const float log_three = std::log(3.0F);
  const auto x = holding(0, {100, 100 + log_three});
  x.SetValue(8, -5);
  x.SetValue(9, -5);
  const auto y = holding(1), sum = holding(2), max = holding(3);
  const SoftMaxShapeInfo shape = {2, 8, 2, 2};
  SoftMax(y, sum, max, x, SoftMaxTiling(), shape);
  expect_near(y, {0.25, 0.75});
  expect_near(y[8], {0.5, 0.5});
  expect_near(sum[7], {4.0F / 3, 2});
  expect_near(max[7], {100 + log_three, -5});
  EXPECT_FALSE((AdjustSoftMaxRes<float, float>(y, max, 0, 9, shape)));
  EXPECT_TRUE((AdjustSoftMaxRes<float, float>(y, max, 0xC0A00000, 9, shape)));
  expect_near(y, {0.25});
  expect_near(y[14], {9, 9});
  Duplicate(sum, 4.0F, 16);
  SimpleSoftMax<float>(y, sum, max, x, holding<uint8_t>(4), SoftMaxTiling(), shape);
  expect_near(y[8], {0.25, 0.25});
  LogSoftMax(y, sum, max, x, holding<uint8_t>(4), LogSoftMaxTiling(), shape);
  expect_near(y[8], {-0.30103F});

  auto halves = holding<half>(5, {0, log_three});
  const uint32_t padded[] = {1, 16}, exact[] = {1, 2};
  halves.SetShapeInfo({2, padded, 2, exact, DataFormat::ND});
  SoftMax(halves, halves, SoftMaxTiling());
  expect_near(halves, {0.25, 0.75});
}

RUNS_CLEAN(Rows, RmsNormTakesItsShapeFromTheHost) {
  const TensorShape padded({1, 1, 8}), exact({1, 1, 2});
  RmsNormTiling shape;
  EXPECT_FALSE(GetRmsNormTilingInfo(padded, exact, 63, 4, shape));
  ASSERT_TRUE(GetRmsNormTilingInfo(padded, exact, 64, 4, shape));
  const auto x = holding(0, {1, 7});
  RmsNorm(x, x, holding(1, {12, -6}), holding<uint8_t>(2)[4096 - 64], 11.0F, shape);
  expect_near(x, {2, -7});
}

RUNS_CLEAN(Rows, CumSumGoesAlongEitherAxis) {
  const auto x = holding(0, counting<float>(24)), y = holding(1), last = holding(2);
  CumSum(y, last, x, {3, 8});
  expect_near(y[6], {21, 28, 8, 17});
  expect_near(last, {16, 33});
  CumSum<float, kDownColumns>(y, last, x, {3, 8});
  expect_near(y[7], {7, 8, 10});
  expect_near(last, {24, 27});
}

TEST(Rows, RefuseMisuse) {
  const auto x = [] { return holding(0, counting<float>(16)); };
  const auto y = [] { return holding(1); };
  const SoftMaxTiling any;
  FINDS(is_error, bad_parameter, SoftMax(y(), x(), any, {2, 5, 2, 5}));
  FINDS(is_error, bad_parameter, SoftMax(y(), x(), any));
  FINDS(is_error, bad_parameter, SoftMax(x()[8], x(), any, {2, 8, 2, 8}));
  FINDS(is_error, bad_parameter, SoftMax(y(), x(), holding<uint8_t>(2)[4000], any, {2, 8, 2, 8}));
  FINDS(is_warning, bad_parameter, (SoftMax<float, false, true>(y(), x(), any, {2, 8, 2, 8})));
  FINDS(is_warning, bad_parameter, GeGLU(x(), x(), y(), 8));
  FINDS(is_error, uninitialized, SoftMax(y(), x(), any, {1, 24, 1, 17}), y().GetValue(0));
  FINDS(is_error, uninitialized, CumSum(y(), holding(2), x(), {1, 24}), y().GetValue(16));
  EXPECT_THAT(run([&] { CumSum(y(), holding(2), x(), {1, 24}), y().GetValue(15); }), IsEmpty());
}

TEST(Rows, HostTilingHasTheKernelsLayout) {
  const TensorShape shape({2, 5, 16});
  const uint32_t least = GetSoftMaxMinTmpSize(shape, 4, false);
  EXPECT_EQ(least, 352U);
  EXPECT_EQ(GetSoftMaxMaxTmpSize(shape, 4, false), 3520U);
  optiling::SoftMaxTiling host;
  SoftMaxTilingFunc(shape, 4, 4 * least, host);
  SoftMaxTiling kernel;
  ASSERT_EQ(host.GetDataSize(), sizeof kernel);
  host.SaveToBuffer(&kernel, sizeof kernel);
  EXPECT_EQ(kernel.srcM, 10U);
  EXPECT_EQ(kernel.rangeM, 2U);
  EXPECT_EQ(kernel.tailReduceSize, 16U);
}

}  // namespace
}  // namespace tilecast_sim::test
