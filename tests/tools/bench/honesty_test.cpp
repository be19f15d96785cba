// The two things that make a share mean something: the limit's loops move every byte, and a wrong
// answer is noticed.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <random>

#include "core/dtype.h"
#include "core/shape.h"
#include "tools/bench/spot_check.h"
#include "tools/bench/workload.h"

namespace tilecast::bench {
namespace {

std::uint64_t xor_of_words(std::span<const std::uint8_t> bytes) {
  std::uint64_t result = 0;
  for (std::size_t at = 0; at < bytes.size(); at += sizeof result) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[at], sizeof word);
    result ^= word;
  }
  return result;
}

// The output starts as noise, so a word that is skipped or read twice changes its XOR. The
// pattern drops out of it, since a step is an even number of lines.
TEST(StreamingLoops, ReadAndWriteEveryByteOnce) {
  const Case cases[] = {
      make_case("dense", "fused_mul_add_add", {"i8:9000", "i8:9000", "i8:9000", "i8:9000"}),
      make_case("uneven", "where", {"bool:301x70", "f32:301x70", "f16:70"}),
      make_case("mostly writes", "add", {"f64:200x1", "f64:100"}),
      make_case("one step", "add", {"u8:1", "u8:1"})};
  const Arena arena(1 << 20);
  std::mt19937 random(1);
  for (const Case& c : cases) {
    const Workload workload(c, arena);
    const Traffic& traffic = workload.traffic();
    std::uint64_t expected = 0;
    for (const auto input : traffic.inputs) expected ^= xor_of_words(input);
    for (const StreamingLoop& loop : kStreamingLoops) {
      for (std::uint8_t& byte : traffic.output) byte = static_cast<std::uint8_t>(random());
      stream(traffic, loop);
      EXPECT_EQ(xor_of_words(traffic.output), expected) << c.name;
      const auto zeros = std::ranges::count(traffic.output, 0);
      EXPECT_LT(zeros, std::ssize(traffic.output) / 8) << c.name;
    }
  }
}

void expect_right_then_wrong(const Case& c, const Arena& arena) {
  const Workload workload(c, arena);
  const auto wrong_element = [&] {
    const auto index = find_wrong_element(*c.op, workload.arguments(), workload.output());
    return index ? to_string(*index) : "none";
  };
  workload.call();
  EXPECT_EQ(wrong_element(), "none");
  workload.traffic().output[bytes_of(c.output) - size_of(c.output.dtype)] ^= 1;
  EXPECT_EQ(wrong_element(), "[6, 4]");
}

TEST(SpotCheck, PassesTheEngineAndCatchesOneFlippedBit) {
  const Arena arena(1 << 20);
  for (const DTypeInfo& first : kDTypes) {
    for (const DTypeInfo& second : kDTypes) {
      const std::string a(first.name);
      const std::string b(second.name);
      SCOPED_TRACE(testing::Message() << a << " with " << b);
      const Case cases[] = {
          make_case("", "add", {a + ":7x5:T", b + ":5"}),
          make_case("", "where", {"u8:7x1", a + ":7x5", b + ":1"}),
          make_case("", "fused_mul_add_add", {a + ":7x1", b + ":5", a + ":1", b + ":7x5"}),
          make_case("", "addr", {a + ":5", b + ":7", a + ":5"}, "1", "0")};
      for (const Case& c : cases) expect_right_then_wrong(c, arena);
    }
  }
}

}  // namespace
}  // namespace tilecast::bench
