// The Ascend kernels against the reference, bit for bit. On the simulator every check is on, and
// must find nothing.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "api/operators.h"
#include "support/call_kinds.h"
#include "support/checker.h"

#ifndef TILECAST_NPU
#include "sim/device/machine/device.h"
#endif

namespace tilecast::test {
namespace {

#ifdef TILECAST_NPU
constexpr Backend kBackend = Backend::npu;

testing::AssertionResult right_on_ascend(const Call& call) { return Checker(call).check(kBackend); }
#else
constexpr Backend kBackend = Backend::sim;

testing::AssertionResult right_on_ascend(const Call& call) {
  static bool auto_sync = false;
  tilecast_sim::Device& device = tilecast_sim::Device::get();
  Checker checker(call);
  for (const int cores : {1, 7, 40, 48}) {
    tilecast_sim::Settings settings = device.settings();
    settings.cores = cores;
    settings.announces = false;
    settings.allows_auto_sync = auto_sync = !auto_sync;
    device.configure(settings);
    testing::AssertionResult result = testing::AssertionSuccess();
    try {
      result = checker.check(kBackend);
    } catch (const DeviceError& error) {
      result = testing::AssertionFailure() << error.what() << "\n" << describe(call);
    }
    for (const tilecast_sim::Finding& finding : device.take_findings()) {
      result = testing::AssertionFailure()
               << result.message() << to_text(finding) << describe(call);
    }
    if (!result)
      return result << "\non " << cores << " cores, with auto-sync " << (auto_sync ? "on" : "off");
  }
  auto_sync = !auto_sync;  // So that each core count meets both.
  return testing::AssertionSuccess();
}
#endif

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
  const Layout layouts[] = {{"spread by Brcb and Copy", {70, 1024}, {1, 0}},
                            {"copied to every line", {70, 1024}, {0, 1}},
                            {"stretched by Brcb and GatherMask", {20'003, 5}, {1, 0}},
                            {"stretched by Brcb and GatherMask", {7'001, 13}, {1, 0}},
                            {"stretched by Brcb and GatherMask", {3'001, 29}, {1, 0}},
                            {"stretched by Brcb and GatherMask", {3'001, 37}, {1, 0}},
                            {"expanded by Gather", {20'003, 3}, {0, 1}},
                            {"expanded by Gather", {301, 259}, {-1, 301}}};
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
      tilings += explain(*find_operator("add"), {inputs, {&alpha, 1}}, out.view(), kBackend);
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
    EXPECT_THAT([&] { execute(call, kBackend); },
                testing::ThrowsMessage<TypeError>(testing::HasSubstr(words)));
  };
  refuses({"add", {wide, wide}, {1}, wide}, "cannot compute in f64");
  refuses({"add", {narrow, narrow}, {1}, wide}, "out is f64");
  refuses({"where", {Number(true), narrow, wide}, {}, wide}, "x1 is f32");
}

}  // namespace
}  // namespace tilecast::test
