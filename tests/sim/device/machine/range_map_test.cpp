#include "sim/device/machine/range_map.h"

#include <gtest/gtest.h>

#include <random>

namespace tilecast_sim {
namespace {

TEST(RangeMap, AgreesWithAnArrayAndKeepsEqualNeighboursJoined) {
  constexpr std::uint64_t kSize = 24;
  std::mt19937 random(1);
  RangeMap<int> map;
  std::vector<int> expected(kSize, 0);
  for (int step = 0; step < 20000; ++step) {
    const std::uint64_t begin = random() % kSize;
    const Range range = {begin, std::min(kSize, begin + random() % 6)};
    const int value = static_cast<int>(random() % 3);
    value == 0 ? map.erase(range) : map.assign(range, value);
    for (std::uint64_t i = range.begin; i < range.end; ++i) expected[i] = value;

    std::vector<int> actual(kSize, 0);
    map.for_each([&](Range piece, int held) {
      ASSERT_FALSE(piece.empty());
      ASSERT_TRUE(piece.begin == 0 || actual[piece.begin - 1] != held);
      for (std::uint64_t i = piece.begin; i < piece.end; ++i) actual[i] = held;
    });
    ASSERT_EQ(actual, expected) << "step " << step;
    ASSERT_EQ(map.find({begin, begin + 1}).has_value(), expected[begin] != 0);
  }
}

}  // namespace
}  // namespace tilecast_sim
