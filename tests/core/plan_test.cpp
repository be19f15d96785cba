#include "core/plan.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <vector>

#include "support/random_call.h"

namespace tilecast::test {
namespace {

using testing::ElementsAre;

struct Strided {
  Shape shape;
  Shape strides;
  int trailing = 0;
};

Strided dense(const Shape& shape) { return {shape, dense_strides(shape)}; }

/// The output comes first.
Plan plan_of(const std::vector<Strided>& operands) {
  std::vector<Layout> layouts;
  layouts.reserve(operands.size());
  for (const Strided& each : operands) {
    layouts.push_back({static_cast<int>(each.shape.size()), each.shape.data(), each.strides.data(),
                       each.trailing});
  }
  return make_plan(layouts.data(), static_cast<int>(layouts.size()));
}

/// For each axis, innermost first: its size, then the strides of the output and two inputs.
std::vector<Shape> axes_of(const Plan& plan) {
  std::vector<Shape> axes;
  for (int i = 0; i < plan.rank; ++i) {
    const Axis& axis = plan.axes[i];
    axes.push_back({axis.size, axis.stride[0], axis.stride[1], axis.stride[2]});
  }
  return axes;
}

TEST(Plan, MergesDenseOperandsIntoOneAxis) {
  const Plan plan = plan_of({dense({2, 1, 3, 4}), dense({2, 1, 3, 4}), dense({})});
  EXPECT_EQ(plan.count, 24);
  EXPECT_THAT(axes_of(plan), ElementsAre(Shape{24, 1, 1, 0}));
}

TEST(Plan, GivesBroadcastAxesStrideZero) {
  EXPECT_THAT(axes_of(plan_of({dense({5, 6, 3}), dense({5, 6, 1}), dense({3})})),
              ElementsAre(Shape{3, 1, 0, 1}, Shape{30, 3, 1, 0}));
}

TEST(Plan, TakesAVectorAsAColumn) {
  EXPECT_THAT(axes_of(plan_of({dense({4, 4}), {{4}, {2}, 1}, dense({4})})),
              ElementsAre(Shape{4, 1, 0, 1}, Shape{4, 4, 2, 0}));
}

TEST(Plan, FollowsTheOutputsOrder) {
  const Strided transposed = {{3, 5}, {1, 3}};
  EXPECT_THAT(axes_of(plan_of({transposed, transposed})), ElementsAre(Shape{15, 1, 1, 0}));
  EXPECT_THAT(axes_of(plan_of({transposed, dense({3, 5})})),
              ElementsAre(Shape{3, 1, 5, 0}, Shape{5, 3, 1, 0}));
}

TEST(Plan, WalksAReversedOutputForwards) {
  const Plan plan = plan_of({{{10}, {-1}}, {{10}, {-2}}, dense({10})});
  EXPECT_THAT(axes_of(plan), ElementsAre(Shape{10, 1, 2, -1}));
  EXPECT_THAT(plan.offset, ElementsAre(-9, -18, 9, 0, 0));
}

TEST(Plan, HasOneAxisForOneElement) {
  for (const Shape& shape : {Shape{}, Shape(64, 1)}) {
    const Plan plan = plan_of({dense(shape), dense(shape)});
    EXPECT_EQ(plan.count, 1);
    ASSERT_EQ(plan.rank, 1);
    EXPECT_EQ(plan.axes[0].size, 1);
  }
}

TEST(Plan, CountsNothingAndVeryMuch) {
  EXPECT_EQ(plan_of({dense({3, 0, 2}), dense({2})}).count, 0);
  EXPECT_EQ(plan_of({dense({1 << 20, 1 << 20}), dense({1 << 20})}).count, std::int64_t{1} << 40);
}

/// Where each operand is, for one output element.
using Visit = std::array<std::int64_t, kMaxOperands>;

std::vector<Visit> visits_by_definition(const std::vector<Strided>& operands) {
  const Shape& shape = operands[0].shape;
  std::vector<Visit> visits(count_of(shape));
  for (std::int64_t flat = 0; flat < std::ssize(visits); ++flat) {
    std::int64_t rest = flat;
    for (std::size_t axis = shape.size(); axis-- > 0; rest /= shape[axis]) {
      for (std::size_t i = 0; i < operands.size(); ++i) {
        visits[flat][i] += rest % operands[i].shape[axis] * operands[i].strides[axis];
      }
    }
  }
  std::ranges::sort(visits);
  return visits;
}

std::vector<Visit> visits_by_plan(const Plan& plan) {
  std::vector<Visit> visits(plan.count);
  for (std::int64_t flat = 0; flat < plan.count; ++flat) {
    for (int i = 0; i < kMaxOperands; ++i) {
      visits[flat][i] = plan.offset[i];
      std::int64_t rest = flat;
      for (int axis = 0; axis < plan.rank; rest /= plan.axes[axis++].size) {
        visits[flat][i] += rest % plan.axes[axis].size * plan.axes[axis].stride[i];
      }
    }
  }
  std::ranges::sort(visits);
  return visits;
}

void expect_simplest(const Plan& plan) {
  for (int i = 0; i < plan.rank && plan.count > 1; ++i) {
    const Axis& axis = plan.axes[i];
    EXPECT_GT(axis.size, 1);
    EXPECT_GT(axis.stride[0], i == 0 ? 0 : plan.axes[i - 1].stride[0]);
    if (i + 1 == plan.rank) break;
    EXPECT_FALSE(std::ranges::equal(axis.stride, plan.axes[i + 1].stride,
                                    [&](auto in, auto out) { return in * axis.size == out; }))
        << "axis " << i << " could merge with the next";
  }
}

TEST(Plan, VisitsEveryElementOnceInTheSimplestNest) {
  for_each_seed(2000, [](Random& random) {
    const Shape shape = random_shape(random, static_cast<int>(random.between(0, 6)), 200);
    const LayoutOdds odds = {.permuted = 25, .reversed = 10, .stepped = 10, .padded = 10};
    std::vector<Strided> operands = {{shape, random_strides(random, shape, odds)}};
    for (std::int64_t inputs = random.between(1, kMaxInputs); inputs > 0; --inputs) {
      Shape own = shape;
      for (std::int64_t& size : own) size = random.chance(20) ? 1 : size;
      operands.push_back({own, random_strides(random, own, odds)});
    }
    const Plan plan = plan_of(operands);
    EXPECT_EQ(visits_by_plan(plan), visits_by_definition(operands));
    expect_simplest(plan);
  });
}

}  // namespace
}  // namespace tilecast::test
