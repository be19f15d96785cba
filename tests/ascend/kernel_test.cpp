// The Ascend kernels against the reference, bit for bit. On the simulator every check is on, and
// must find nothing.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/call_kinds.h"
#include "support/checker.h"

#ifndef TILECAST_NPU
#include "sim/machine/device.h"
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
