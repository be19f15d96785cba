// Formulas on the Ascend back end, against the reference that the CPU is held to.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <deque>

#include "api/backends.h"
#include "api/callee.h"
#include "api/schedules.h"
#include "ascend/every_device.h"
#include "support/crash_note.h"
#include "support/random_formula.h"

namespace tilecast::test {
namespace {

using enum DType;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// The chip's maths functions have other bits than the CPU's, and some steps give a zero another
/// sign. The tests of lowering cover the steps that are left out.
FormulaRecipe exact_steps(Random& random) {
  FormulaRecipe recipe = any_layout(random);
  recipe.call.types = {f32, f16, bf16, i8, u8, i16, i32, i64, boolean};
  recipe.has_maths = false;
  recipe.left_out = {"f64",     "**",   "//",    "%",    "<<",    ">>",    "minimum",
                     "maximum", "clip", "floor", "ceil", "round", "trunc", "sign"};
  return recipe;
}

/// Draws until the chip has instructions for every step.
void expect_right(Random& random, const Shape& shape, const FormulaRecipe& recipe) {
  for (int tries = 0; tries < 50; ++tries) {
    RandomFormula formula(random, shape, recipe);
    const CrashNote note(formula.describe());
    const testing::AssertionResult result =
        holds_on_every_device([&] { return formula.check(kAscendBackend); });
    if (std::string_view(result.message()).find("no instructions") != std::string_view::npos)
      continue;
    EXPECT_TRUE(result) << formula.describe();
    return;
  }
  ADD_FAILURE() << "every formula was refused";
}

TEST(AscendFormulas, OfAnyTypesInAnyLayout) {
  for_each_seed(200, [](Random& random) {
    const int rank = between(random, 0, 5);
    const Shape shape = random_shape(random, rank, random.pick<std::int64_t>({20, 400, 4'000}));
    expect_right(random, shape, exact_steps(random));
  });
}

TEST(AscendFormulas, OverManyTiles) {
  for_each_seed(12, [](Random& random) {
    const Shape shape = random_shape(random, between(random, 1, 4), 100'000);
    expect_right(random, shape, exact_steps(random));
  });
}

TEST(AscendFormulas, WithTheMostOperands) {
  for_each_seed(12, [](Random& random) {
    FormulaRecipe recipe = exact_steps(random);
    recipe.inputs = ascend::kMostTensorInputs;
    recipe.steps = between(random, 10, 90);
    recipe.outputs = ascend::kMostResults;
    expect_right(random, random_shape(random, between(random, 1, 3), 2'000), recipe);
  });
}

void run(const std::string& text, const std::vector<Tensor>& inputs,
         const std::vector<Tensor>& outputs, Backend backend) {
  std::deque<TensorView> views;
  std::vector<Operand> operands;
  operands.reserve(inputs.size());
  for (const Tensor& input : inputs) operands.emplace_back(views.emplace_back(input.view()));
  std::vector<TensorView> results;
  results.reserve(outputs.size());
  for (const Tensor& output : outputs) results.push_back(output.view());
  Formula{text}(operands, results, {.backend = backend});
}

TEST(AscendFormulas, MathsOnBroadcastInputsIsNearTheCpus) {
  const Tensor x = tensor_of(f16, {70, 1}, {0.25, -1.5, 3, 0.75, -0.125});
  const Tensor y = tensor_of(f32, {45}, {0.5, 2, 1.25});
  const Tensor want = make_tensor(f32, {70, 45});
  const Tensor got = make_tensor(f32, {70, 45});
  for (const char* text : {"x, y: tanh(f32(x)) * log(y) + erf(x * y)",
                           "x, y: sin(x + y) * cos(y) + atan2(x, y) + y ** x + expm1(x * y)"}) {
    run(text, {x, y}, {want}, Backend::cpu);
    EXPECT_TRUE(holds_on_every_device([&] {
      run(text, {x, y}, {got}, kAscendBackend);
      return testing::AssertionSuccess();
    }));
    EXPECT_THAT(got.values(), testing::Pointwise(testing::DoubleNear(1e-3), want.values())) << text;
  }
}

// The last row of a transposed tile is short, and its missing bytes share words with the row
// before.
TEST(AscendFormulas, BytesThatAreOnlyMovedLeaveNothingUndefined) {
  const std::string text = "a, b: a, sqrt(b), b, a";
  Random random(1);
  const Shape shape = {539, 4};
  const std::vector inputs = {random_tensor(random, u8, shape, {4, 1}),
                              random_tensor(random, u8, shape, {1, 539})};
  const std::vector outputs = {make_tensor(u8, shape), make_tensor(f32, shape),
                               make_tensor(u8, shape), make_tensor(u8, shape)};
  EXPECT_TRUE(holds_on_every_device([&] {
    run(text, inputs, outputs, kAscendBackend);
    return testing::AssertionSuccess();
  }));
  EXPECT_EQ(outputs[2].values(), inputs[1].values());
}

TEST(AscendFormulas, TheLastOfAnOddNumberOfBytesHasADefinedNeighbour) {
  Random random(1);
  const Shape shape = {2801};
  const std::vector inputs = {random_tensor(random, i8, shape, {1}),
                              random_tensor(random, i8, shape, {3})};
  const Tensor want = make_tensor(f32, shape);
  const Tensor got = make_tensor(f32, shape);
  run("f32(a | b) * 2", inputs, {want}, Backend::cpu);
  EXPECT_TRUE(holds_on_every_device([&] {
    run("f32(a | b) * 2", inputs, {got}, kAscendBackend);
    return testing::AssertionSuccess();
  }));
  EXPECT_EQ(got.values(), want.values());
}

TEST(AscendFormulas, PastTheLimitsAreRefused) {
  const Tensor x = tensor_of(f32, {3}, {1});
  std::string sum = "x0";
  for (int i = 1; i < 17; ++i) sum += fmt::format(" + x{}", i);
  EXPECT_THAT([&] { run(sum, std::vector(17, x), {x}, kAscendBackend); },
              ThrowsMessage<ValueError>(HasSubstr("at most 16 tensor inputs, but got 17")));
  std::vector<Tensor> five(5);
  for (Tensor& output : five) output = make_tensor(f32, {3});
  EXPECT_THAT([&] { run("x, x + 1, x + 2, x + 3, x + 4", {x}, five, kAscendBackend); },
              ThrowsMessage<ValueError>(HasSubstr("at most 4 outputs")));
  const Tensor wide = tensor_of(f64, {0}, {1});
  EXPECT_THAT([&] { run("x * x", {wide}, {wide}, kAscendBackend); },
              ThrowsMessage<TypeError>(HasSubstr(std::string(kAscendSubject) + " cannot")));
}

}  // namespace
}  // namespace tilecast::test
