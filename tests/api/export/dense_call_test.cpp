// An exported kernel plans dense shapes just as the back ends do.
#include "ascend/shipped/dense_call.h"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "ascend/shipped/recipe.h"
#include "core/plan.h"

namespace tilecast::ascend {
namespace {

using Sizes = std::vector<std::int64_t>;
constexpr int kOperands = 3;

const char* plan_for(const std::array<Sizes, kOperands>& sizes, BasicPlan<kOperands>& plan) {
  const Recipe recipe = {2, 1, 1, false, {}, {}, {{0, 0, false}, {1, 0, false}}, {}};
  std::array<DenseShape, kOperands> shapes = {};
  for (int i = 0; i < kOperands; ++i) shapes[i] = {sizes[i].data(), std::ssize(sizes[i]), 0};
  plan = {};
  return make_dense_plan(shapes.data(), recipe, plan);
}

BasicPlan<kOperands> general_plan(const std::array<Sizes, kOperands>& sizes) {
  std::array<Sizes, kOperands> strides = sizes;
  std::array<Layout, kOperands> layouts = {};
  for (int i = 0; i < kOperands; ++i) {
    std::exclusive_scan(sizes[i].rbegin(), sizes[i].rend(), strides[i].rbegin(), std::int64_t{1},
                        std::multiplies());
    layouts[i] = {static_cast<int>(sizes[i].size()), sizes[i].data(), strides[i].data(), 0};
  }
  BasicPlan<kOperands> plan = {};
  fill_plan(plan, layouts.data(), kOperands, 1);
  return plan;
}

TEST(DensePlan, IsTheGeneralPlan) {
  std::mt19937 random(7);
  for (int trial = 0; trial < 2000; ++trial) {
    std::array<Sizes, kOperands> sizes = {Sizes(random() % 7)};
    for (std::int64_t& size : sizes[0]) size = 1 + static_cast<int>(random() % 4);
    for (int i = 1; i < kOperands; ++i) {
      const auto rank = static_cast<int>(random() % (sizes[0].size() + 1));
      sizes[i].assign(sizes[0].end() - rank, sizes[0].end());
      for (std::int64_t& size : sizes[i]) size = random() % 3 == 0 ? 1 : size;
    }
    BasicPlan<kOperands> plan = {};
    ASSERT_EQ(plan_for(sizes, plan), nullptr);
    const BasicPlan<kOperands> wanted = general_plan(sizes);
    ASSERT_EQ(plan.count, wanted.count);
    ASSERT_EQ(plan.rank, wanted.rank);
    for (int axis = 0; axis < plan.rank; ++axis) {
      ASSERT_EQ(plan.axes[axis].size, wanted.axes[axis].size);
      ASSERT_TRUE(std::ranges::equal(plan.axes[axis].stride, wanted.axes[axis].stride));
    }
  }
}

TEST(DensePlan, RefusesShapesThatDoNotFit) {
  constexpr std::int64_t kHuge = std::int64_t{1} << 40;
  BasicPlan<kOperands> plan = {};
  EXPECT_NE(plan_for({Sizes{2, 3}, {2}, {3}}, plan), nullptr);
  EXPECT_NE(plan_for({Sizes{3}, {2, 3}, {3}}, plan), nullptr);
  EXPECT_NE(plan_for({Sizes{-1}, {1}, {1}}, plan), nullptr);
  EXPECT_NE(plan_for({Sizes{kHuge, kHuge}, {1}, {1}}, plan), nullptr);
  EXPECT_EQ(plan_for({Sizes{kHuge, kHuge, 0}, {kHuge, kHuge, 1}, {1}}, plan), nullptr);
  EXPECT_EQ(plan.count, 0);
}

}  // namespace
}  // namespace tilecast::ascend
