// Random formulas, types and layouts against the independent reference, in every CPU setting.
#include <gtest/gtest.h>

#include <algorithm>

#include "support/cpu_settings.h"
#include "support/crash_note.h"
#include "support/random_formula.h"

namespace tilecast::test {
namespace {

using enum DType;

void expect_right(Random& random, const Shape& shape, const FormulaRecipe& recipe) {
  RandomFormula formula(random, shape, recipe);
  const CrashNote note(formula.describe());
  EXPECT_TRUE(holds_in_every_cpu_setting([&] { return formula.check(); }));
}

TEST(RandomFormulas, OfAnyTypes) {
  for_each_seed(300, [](Random& random) {
    expect_right(random, {random.between(100, 200)},
                 {.call = {.mixed = 60, .cast = 20, .number = 20, .broadcast = 15},
                  .inputs = between(random, 1, 4),
                  .steps = between(random, 1, 14),
                  .outputs = between(random, 1, 6)});
  });
}

TEST(RandomFormulas, InAnyLayout) {
  for_each_seed(150, [](Random& random) {
    const int rank = between(random, 0, 5);
    const Shape shape = random_shape(random, rank, random.pick<std::int64_t>({20, 400, 4'000}));
    expect_right(random, shape, any_layout(random));
  });
}

TEST(RandomFormulas, WithManyOperands) {
  for_each_seed(10, [](Random& random) {
    FormulaRecipe recipe = any_layout(random);
    recipe.inputs = between(random, 32, 48);
    recipe.steps = between(random, 10, 60);
    recipe.outputs = between(random, 8, 16);
    expect_right(random, random_shape(random, between(random, 1, 3), 3'000), recipe);
  });
}

TEST(RandomFormulas, LargeEnoughForThreads) {
  for_each_seed(8, [](Random& random) {
    const Shape shape = random_shape(random, between(random, 1, 4), 150'000);
    expect_right(random, shape, any_layout(random));
  });
}

/// The early steps have `small_count` values, which repeat along one more axis.
void expect_right_with_small_steps(Random& random, std::int64_t small_count, std::int64_t repeats,
                                   const std::vector<DType>& types) {
  FormulaRecipe recipe = any_layout(random);
  recipe.call.types = types;
  recipe.inputs = 4;
  recipe.steps = 10;
  recipe.small_shape = random_shape(random, between(random, 1, 3), small_count);
  const std::int64_t axis = random.between(0, std::ssize(recipe.small_shape));
  Shape shape = recipe.small_shape;
  shape.insert(shape.begin() + axis, repeats);
  recipe.small_shape.insert(recipe.small_shape.begin() + axis, 1);
  expect_right(random, shape, recipe);
}

TEST(RandomFormulas, WithStepsAtTheirOwnShape) {
  for_each_seed(10, [](Random& random) {
    expect_right_with_small_steps(random, 1'500, random.between(30, 70), Recipe().types);
  });
}

TEST(RandomFormulas, WithSmallStepsCutIntoSlabs) {
  for_each_seed(2,
                [](Random& random) { expect_right_with_small_steps(random, 280'000, 3, {f64}); });
}

}  // namespace
}  // namespace tilecast::test
