// Random calls of every operator against the reference, from the plainest kind to the wildest.
#include <gtest/gtest.h>

#include <set>
#include <string>

#include "api/instruction_set.h"
#include "support/call_kinds.h"
#include "support/checker.h"
#include "support/cpu_settings.h"

namespace tilecast::test {
namespace {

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

TEST(RandomCalls, OfEveryKind) {
  for (const CallKind& kind : call_kinds()) {
    SCOPED_TRACE(kind.name);
    for_each_call(kind.seeds, kind.ranks, kind.counts, kind.recipe,
                  [](const Call& call) { EXPECT_TRUE(right_on_cpu(call)); });
  }
}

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
