// Random calls of every operator against the reference, from the plainest kind to the wildest.
#include <gtest/gtest.h>

#include <set>
#include <string>

#include "api/instruction_set.h"
#include "support/checker.h"
#include "support/cpu_settings.h"
#include "support/random_call.h"

namespace tilecast::test {
namespace {

constexpr LayoutOdds kAnyInput = {
    .permuted = 30, .reversed = 15, .stepped = 15, .padded = 15, .repeated = 5};
constexpr LayoutOdds kAnyOutput = {.permuted = 25, .reversed = 10, .stepped = 10, .padded = 15};

Recipe anything() {
  return {.mixed = 25,
          .cast = 25,
          .number = 10,
          .broadcast = 25,
          .in_place = 10,
          .inputs = kAnyInput,
          .output = kAnyOutput};
}

struct Range {
  std::int64_t low;
  std::int64_t high;
};

// Element counts: within a tile, a few tiles, and enough for several threads.
constexpr Range kSmall = {1, 300};
constexpr Range kMedium = {1'000, 20'000};
constexpr Range kLarge = {60'000, 200'000};

void check_calls(int seeds, Range ranks, Range counts, const Recipe& recipe) {
  for_each_seed(seeds, [&](Random& random) {
    const auto rank = static_cast<int>(random.between(ranks.low, ranks.high));
    const Shape shape = random_shape(random, rank, random.between(counts.low, counts.high));
    EXPECT_TRUE(right_on_cpu(random_call(random, shape, recipe)));
  });
}

TEST(Harness, NoticesOneWrongBit) {
  const Tensor x = tensor_of(DType::f32, {100}, {1});
  Checker checker({"add", {x, Number(0)}, {1}, x.restrided({100}, {1}, -100)});
  EXPECT_TRUE(checker.check());

  const Tensor apart = tensor_of(DType::f32, {100}, {1});
  Checker misled({"add", {apart, Number(0)}, {1}, x});
  apart.set(42, value_of(1 + 0x1p-23));
  const std::string message = misled.check().message();
  EXPECT_NE(message.find("element 42"), std::string::npos) << message;
  EXPECT_NE(message.find("input's buffer was changed"), std::string::npos) << message;
}

TEST(Harness, ReallySwitchesInstructionSets) {
  std::set<std::string> names;
  on_every_target([&] { names.insert(instruction_set()); });
  RecordProperty("instruction_sets", testing::PrintToString(names));
  EXPECT_EQ(names.size(), runnable_targets().size());
}

TEST(RandomCalls, DenseSmall) { check_calls(300, {0, 2}, kSmall, {}); }
TEST(RandomCalls, DenseLarge) { check_calls(20, {1, 2}, kLarge, {.in_place = 20}); }

TEST(RandomCalls, MixedTypes) {
  check_calls(600, {0, 2}, {1, 5'000}, {.mixed = 70, .cast = 50, .number = 20});
}

TEST(RandomCalls, BroadcastSmall) { check_calls(500, {1, 5}, kSmall, {.broadcast = 50}); }
TEST(RandomCalls, BroadcastMedium) { check_calls(300, {2, 5}, kMedium, {.broadcast = 50}); }
TEST(RandomCalls, BroadcastLarge) { check_calls(40, {2, 4}, kLarge, {.broadcast = 50}); }

TEST(RandomCalls, StridedInputs) {
  check_calls(200, {1, 3}, kMedium, {.inputs = {.reversed = 30, .stepped = 30, .padded = 30}});
}

TEST(RandomCalls, PermutedMedium) {
  check_calls(250, {2, 5}, kMedium, {.broadcast = 10, .inputs = {.permuted = 80}});
}

TEST(RandomCalls, PermutedLarge) {
  check_calls(40, {2, 5}, kLarge, {.mixed = 10, .broadcast = 10, .inputs = {.permuted = 80}});
}

TEST(RandomCalls, ScatteredOutputs) {
  const LayoutOdds scattered = {.permuted = 50, .reversed = 30, .stepped = 40, .padded = 40};
  check_calls(200, {1, 4}, kMedium, {.cast = 20, .broadcast = 20, .output = scattered});
}

TEST(RandomCalls, AnythingSmall) { check_calls(2000, {0, 4}, kSmall, anything()); }
TEST(RandomCalls, AnythingMedium) { check_calls(400, {1, 5}, kMedium, anything()); }
TEST(RandomCalls, AnythingLarge) { check_calls(60, {1, 5}, kLarge, anything()); }
TEST(RandomCalls, AnythingOfHighRank) { check_calls(100, {6, 12}, kMedium, anything()); }

TEST(RandomCalls, AnythingOfRank64) {
  for_each_seed(60, [](Random& random) {
    Shape shape(kMaxRank, 1);
    for (int i = 0; i < 10; ++i) shape[random.between(0, kMaxRank - 1)] = random.between(2, 3);
    Recipe recipe = anything();
    recipe.inputs.padded = recipe.output.padded = 2;
    EXPECT_TRUE(right_on_cpu(random_call(random, shape, recipe)));
  });
}

TEST(RandomCalls, AnythingEmpty) {
  for_each_seed(200, [](Random& random) {
    const auto rank = static_cast<int>(random.between(1, 4));
    Shape shape = random_shape(random, rank, 100);
    shape[random.between(0, rank - 1)] = 0;
    EXPECT_TRUE(right_on_cpu(random_call(random, shape, anything())));
  });
}

}  // namespace
}  // namespace tilecast::test
