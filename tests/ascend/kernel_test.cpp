// The named operators on the Ascend back end against the reference, bit for bit.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "api/operators.h"
#include "ascend/every_device.h"
#include "support/call_kinds.h"
#include "support/checker.h"

namespace tilecast::test {
namespace {

testing::AssertionResult right_on_ascend(const Call& call) {
  Checker checker(call);
  return holds_on_every_device([&] { return checker.check(kAscendBackend); }) << "\n"
                                                                              << describe(call);
}

void check_calls(int seeds, Range ranks, Range counts, Recipe recipe) {
  std::erase(recipe.types, DType::f64);
  for_each_call(seeds, ranks, counts, recipe,
                [](const Call& call) { EXPECT_TRUE(right_on_ascend(call)); });
}

TEST(AscendKernels, RandomCallsOfEveryKind) {
  for (const CallKind& kind : call_kinds()) {
    SCOPED_TRACE(kind.name);
    // The simulator is slower than the CPU engine, so it gets the first seeds of each kind.
    check_calls(kind.seeds / 4, kind.ranks, kind.counts, kind.recipe);
  }
}

TEST(AscendKernels, EachExpansionIsChosenAndRight) {
  struct Layout {
    const char* expansion;
    Shape out;
    Shape strides;  ///< Of the second input.
  };
  const Layout layouts[] = {
      {"Brcb", {70, 1024}, {1, 0}},     {"kept for", {70, 1024}, {0, 1}},
      {"through", {20'003, 5}, {1, 0}}, {"through", {3'001, 37}, {1, 0}},
      {"through", {20'003, 3}, {0, 1}}, {"TransDataTo5HD", {301, 259}, {1, 301}},
      {"once", {70, 1024}, {0, 0}}};
  Random random(1);
  for (const auto& [expansion, shape, strides] : layouts) {
    std::string tilings;
    for (const DType dtype : {DType::f32, DType::f16, DType::u8}) {
      const Tensor x1 = random_tensor(random, dtype, shape);
      const Tensor x2 = random_tensor(random, dtype, shape, strides);
      const Tensor out = make_tensor(dtype, shape);
      EXPECT_TRUE(right_on_ascend({"add", {x1, x2}, {1}, out}));
      const TensorView views[] = {x1.view(), x2.view()};
      const Operand inputs[] = {views[0], views[1]};
      const Number alpha = 1;
      tilings += explain(*find_operator("add"), {inputs, {&alpha, 1}}, out.view(), kAscendBackend);
    }
    EXPECT_THAT(tilings, testing::HasSubstr(expansion));
  }
}

// Each pair of these meets, so every carry between digits of 16 bits and between words is taken.
TEST(AscendKernels, I64CarriesBetweenItsWords) {
  std::vector<std::uint64_t> values;
  const std::uint64_t words[] = {0,          1,          0xFFFF,     0x1'0000,
                                 0x7FFFFFFF, 0x80000000, 0xFFFF0001, 0xFFFFFFFF};
  for (const std::uint64_t high : words) {
    for (const std::uint64_t low : words) values.push_back(high << 32 | low);
  }
  const std::int64_t n = std::ssize(values);
  const Tensor column = tensor_of_bits(DType::i64, {n, 1}, values);
  const Tensor row = tensor_of_bits(DType::i64, {n}, values);
  const Tensor out = make_tensor(DType::i64, {n, n});
  EXPECT_TRUE(right_on_ascend({"add", {column, row}, {1}, out}));
  EXPECT_TRUE(right_on_ascend({"add", {column, row}, {std::int64_t{-0x1234'5678'9ABC'DEF1}}, out}));
  EXPECT_TRUE(right_on_ascend({"fused_mul_add_add", {column, row, row, column}, {}, out}));
}

TEST(AscendKernels, WhereMovesF64) {
  Recipe recipe = anything();
  recipe.types = {DType::f64};
  recipe.mixed = recipe.cast = recipe.number = 0;
  for_each_call(60, {0, 4}, {1, 5000}, recipe, [](const Call& call) {
    if (call.op != "where") return;
    EXPECT_TRUE(right_on_ascend(call));
  });
}

TEST(AscendKernels, F64ArithmeticAndConversionsAreRefused) {
  const Tensor wide = tensor_of(DType::f64, {3}, {1});
  const Tensor narrow = tensor_of(DType::f32, {3}, {1});
  const auto refuses = [](const Call& call, const char* words) {
    EXPECT_THAT([&] { execute(call, kAscendBackend); },
                testing::ThrowsMessage<TypeError>(testing::HasSubstr(words)));
  };
  refuses({"add", {wide, wide}, {1}, wide}, "cannot compute add of f64");
  refuses({"add", {narrow, narrow}, {1}, wide}, "cast of f64");
  refuses({"where", {Number(true), narrow, wide}, {}, wide}, "cast of f64");
}

}  // namespace
}  // namespace tilecast::test
