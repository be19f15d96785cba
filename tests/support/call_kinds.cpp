#include "support/call_kinds.h"

namespace tilecast::test {
namespace {

// Element counts: within a tile, a few tiles, and enough for several threads.
constexpr Range kSmall = {1, 300};
constexpr Range kMedium = {1'000, 20'000};
constexpr Range kLarge = {60'000, 200'000};

constexpr LayoutOdds kScattered = {.permuted = 50, .reversed = 30, .stepped = 40, .padded = 40};

}  // namespace

Recipe anything() {
  return {.mixed = 25,
          .cast = 25,
          .number = 10,
          .broadcast = 25,
          .in_place = 10,
          .inputs = {.permuted = 30, .reversed = 15, .stepped = 15, .padded = 15, .repeated = 5},
          .output = {.permuted = 25, .reversed = 10, .stepped = 10, .padded = 15}};
}

const std::vector<CallKind>& call_kinds() {
  static const std::vector<CallKind> kKinds = {
      {"DenseSmall", 300, {0, 2}, kSmall, {}},
      {"DenseLarge", 20, {1, 2}, kLarge, {.in_place = 20}},
      {"MixedTypes", 600, {0, 2}, {1, 5'000}, {.mixed = 70, .cast = 50, .number = 20}},
      {"BroadcastSmall", 500, {1, 5}, kSmall, {.broadcast = 50}},
      {"BroadcastMedium", 300, {2, 5}, kMedium, {.broadcast = 50}},
      {"BroadcastLarge", 40, {2, 4}, kLarge, {.broadcast = 50}},
      {"StridedInputs",
       200,
       {1, 3},
       kMedium,
       {.inputs = {.reversed = 30, .stepped = 30, .padded = 30}}},
      {"PermutedMedium", 250, {2, 5}, kMedium, {.broadcast = 10, .inputs = {.permuted = 80}}},
      {"PermutedLarge",
       40,
       {2, 5},
       kLarge,
       {.mixed = 10, .broadcast = 10, .inputs = {.permuted = 80}}},
      {"ScatteredOutputs",
       200,
       {1, 4},
       kMedium,
       {.cast = 20, .broadcast = 20, .output = kScattered}},
      {"AnythingSmall", 2000, {0, 4}, kSmall, anything()},
      {"AnythingMedium", 400, {1, 5}, kMedium, anything()},
      {"AnythingLarge", 60, {1, 5}, kLarge, anything()},
      {"AnythingOfHighRank", 100, {6, 12}, kMedium, anything()},
  };
  return kKinds;
}

void for_each_call(int seeds, Range ranks, Range counts, const Recipe& recipe,
                   const std::function<void(const Call&)>& check) {
  for_each_seed(seeds, [&](Random& random) {
    const auto rank = static_cast<int>(random.between(ranks.low, ranks.high));
    const Shape shape = random_shape(random, rank, random.between(counts.low, counts.high));
    check(random_call(random, shape, recipe));
  });
}

}  // namespace tilecast::test
