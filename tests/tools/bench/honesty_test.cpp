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
  const auto call = [](const char* text, const std::vector<std::string>& inputs) {
    return spelt_case({text, inputs, {}, {}});
  };
  const Case cases[] = {call("fused_mul_add_add", {"i8:9000", "i8:9000", "i8:9000", "i8:9000"}),
                        call("where", {"bool:301x70", "f32:301x70", "f16:70"}),
                        call("add", {"f64:200x1", "f64:100"}),
                        call("add", {"u8:1", "u8:1"}),
                        call("x < y", {"f64:301x70", "f32:301x70"}),
                        call("x < y, x * y, f16(x)", {"f32:301x70", "f64:301x1"}),
                        call("a + b + c + d + e + f + g", std::vector<std::string>(7, "i16:9001"))};
  const Arena arena(1 << 20);
  std::mt19937 random(1);
  for (const Case& c : cases) {
    const Workload workload(c, arena);
    const Traffic& traffic = workload.traffic();
    std::uint64_t expected = 0;
    for (const auto input : traffic.inputs) expected ^= xor_of_words(input);
    for (const StreamingLoop& loop : kStreamingLoops) {
      for (const auto output : traffic.outputs) {
        for (std::uint8_t& byte : output) byte = static_cast<std::uint8_t>(random());
      }
      stream(traffic, loop);
      std::uint64_t written = 0;
      for (const auto output : traffic.outputs) {
        written ^= xor_of_words(output);
        EXPECT_LT(std::ranges::count(output, 0), std::ssize(output) / 8) << c.name;
      }
      EXPECT_EQ(written, expected) << c.name;
    }
  }
}

/// Flips bits in the lowest byte of the last output's last element.
void expect_right_then_wrong(const Case& c, const Arena& arena, std::uint8_t flipped = 1) {
  const Workload workload(c, arena);
  const auto wrong_element = [&] {
    const auto index = find_wrong_element(c.callee, workload.inputs(), workload.outputs());
    return index ? to_string(*index) : "none";
  };
  workload.call();
  EXPECT_EQ(wrong_element(), "none");
  const OperandSpec& last = c.outputs.back();
  workload.traffic().outputs.back()[bytes_of(last) - size_of(last.dtype)] ^= flipped;
  EXPECT_EQ(wrong_element(), "[6, 4]");
}

TEST(SpotCheck, AllowsMathsFunctionsTheirErrorAndNoMore) {
  const Arena arena(1 << 20);
  for (const char* text :
       {"x > 0, exp(x) * y * k", "x, sin(exp(y) / 4) + k", "tanh(x) + 2, y ** k"}) {
    SCOPED_TRACE(text);
    const Callee callee(std::string("x, y, k: ") + text);
    for (const std::string type : {"f32", "f64"}) {
      expect_right_then_wrong(make_case("", callee, {type + ":7x5:P10", type + ":5:+", "0.3"}),
                              arena, 0x80);
    }
  }
}

TEST(SpotCheck, PassesFormulasThatMagnifyTheError) {
  const Arena arena(1 << 20);
  for (const char* text : {"i32(exp(x) * 1e7) % 7", "sin(exp(x) * 1e5)", "1 / (exp(log(x)) - x)",
                           "bf16(1 + erf(x * 3))", "where(exp(log(x)) == x, x, -x)",
                           "sqrt(sin(x) ** 2 + cos(x) ** 2 - 1)", "i8(round(100 * tanh(x)))"}) {
    const Case c = make_case("", Callee(text), {"f32:500"});
    const Workload workload(c, arena);
    workload.call();
    EXPECT_FALSE(find_wrong_element(c.callee, workload.inputs(), workload.outputs())) << text;
  }
}

TEST(SpotCheck, PassesTheEngineAndCatchesOneFlippedBit) {
  const Arena arena(1 << 20);
  for (const DTypeInfo& first : kDTypes) {
    for (const DTypeInfo& second : kDTypes) {
      const std::string a(first.name);
      const std::string b(second.name);
      SCOPED_TRACE(testing::Message() << a << " with " << b);
      const Case cases[] = {
          make_case("", Callee("add"), {a + ":7x5:T", b + ":5"}),
          make_case("", Callee("where"), {"u8:7x1", a + ":7x5", b + ":1"}),
          make_case("", Callee("fused_mul_add_add"), {a + ":7x1", b + ":5", a + ":1", b + ":7x5"}),
          make_case("", Callee("addr", "1", "0"), {a + ":5", b + ":7", a + ":5"}),
          make_case("", Callee("mul"), {a + ":7x5", "true"}),
          make_case("", Callee("x < y, x * y + x"), {a + ":7x1", b + ":5"})};
      for (const Case& c : cases) expect_right_then_wrong(c, arena);
    }
  }
}

}  // namespace
}  // namespace tilecast::bench
