// What loop.h promises, whichever way a loop is made.
#include <gmock/gmock.h>

#include <numeric>
#include <set>

#include "cpu/loop/loop_check.h"
#include "cpu/loop/maker.h"
#include "formula/scalar.h"
#include "formula/typing.h"
#include "tilecast/error.h"

namespace tilecast::test {
namespace {

using enum DType;
using testing::HasSubstr;
using testing::ThrowsMessage;

struct Case {
  const char* text;
  std::vector<DType> types;
};

/// Each output has the size of the input of the same number.
const std::vector<Case> kCases = {
    {"a, b: b, a", {f32, i32}},
    {"a, b: a + b, a + b", {i8, i8}},
    {"a, b, c: a * c - b, b * c + a", {bf16, bf16, bf16}},
    {"a, b, c: s = a + 1; s, s * b // c, sqrt(c) + a", {f32, f32, f32}},
    {"a, b, c: c > 0, where(a, b, c) % 7", {boolean, i64, f64}},
    {"a, b, c: i8(b / c), f32(7)", {u8, f32, i16}},
};

std::vector<Column> random_inputs(const std::vector<DType>& types, int count) {
  std::vector<Column> inputs;
  for (const DType type : types) inputs.push_back(random_values(type, count, inputs.size()));
  return inputs;
}

TEST(Loop, AnyCountOfRowsAndElements) {
  for (const auto& [text, types] : kCases) {
    for (const int count : {1, 2, 7, 16, 31, 33, 63, 64, 65, 80, 127, 513, 2113}) {
      const std::vector<Column> inputs = random_inputs(types, 3 * count);
      for (const bool in_place : {false, true}) {
        EXPECT_TRUE(loops_are_right(text, inputs, {{}, 3, in_place})) << count << ' ' << in_place;
      }
    }
  }
}

TEST(Loop, AnyInputsHeld) {
  for (const auto& [text, types] : kCases) {
    for (const int count : {1, 75}) {
      const std::vector<Column> inputs = random_inputs(types, 20 * count);
      for (std::uint64_t held = 1; held < 1U << types.size(); ++held) {
        EXPECT_TRUE(loops_are_right(text, inputs, {{.held = held}, 20})) << count << ' ' << held;
      }
    }
  }
}

TEST(Loop, StreamsAndPrefetches) {
  const cpu::LoopKind kind = {.prefetched = 3, .streaming = true};
  for (const auto& [text, types] : kCases) {
    EXPECT_TRUE(loops_are_right(text, random_inputs(types, 2 * 2112), {kind, 2}));
  }
  // A line of the output is less than a line of the input.
  for (const int count : {8, 24, 72}) {
    EXPECT_TRUE(loops_are_right("f64(a + b)", random_inputs({i8, i8}, 2 * count), {kind, 2}));
  }
}

TEST(Loop, WhereKeepsEveryBitAndReadsUniforms) {
  for (const DType type : {f16, bf16}) {
    const std::array<formula::InputType, 3> types = {
        {{boolean, true}, {type, false}, {type, false}}};
    const formula::Program program =
        formula::assign_types(formula::parse("where(c, a, b)"), types).program;
    std::vector<std::uint16_t> a(1 << 16);
    std::iota(a.begin(), a.end(), 0);
    std::vector<std::uint16_t> b(a.rbegin(), a.rend());
    for (const cpu::LoopMaker& maker : cpu::runnable_loop_makers()) {
      const cpu::ScopedLoopMaker scoped(maker);
      const auto loop = cpu::make_loop(program, {});
      for (const int condition : {0, 1}) {
        std::vector<std::uint16_t> out(a.size());
        const Element uniform = formula::from_integer(condition, boolean);
        cpu::Block block = {std::ssize(a), 1, &uniform, {}};
        block.streams[0].data = reinterpret_cast<std::byte*>(out.data());
        block.streams[1].data = reinterpret_cast<std::byte*>(a.data());
        block.streams[2].data = reinterpret_cast<std::byte*>(b.data());
        loop->run(block);
        EXPECT_TRUE(out == (condition != 0 ? a : b)) << cpu::describe_loop_maker();
      }
    }
  }
}

TEST(LoopMaker, EachHasItsOwnVersion) {
  const std::uint64_t usual = cpu::loop_maker_version();
  std::set<std::uint64_t> versions;
  for (const cpu::LoopMaker& maker : cpu::runnable_loop_makers()) {
    const cpu::ScopedLoopMaker scoped(maker);
    EXPECT_TRUE(versions.insert(cpu::loop_maker_version()).second);
    EXPECT_THAT(cpu::describe_loop_maker(),
                HasSubstr(maker.code == cpu::CpuCode::interpreter ? "interpreted" : "native code"));
  }
  EXPECT_EQ(cpu::loop_maker_version(), usual);
}

TEST(LoopMaker, RefusesAWrongNameAndAWidthThatTheCpuLacks) {
  EXPECT_EQ(cpu::cpu_code_named("interpreter"), cpu::CpuCode::interpreter);
  EXPECT_EQ(cpu::cpu_code_named(""), cpu::CpuCode::automatic);
  EXPECT_THAT([] { cpu::cpu_code_named("AVX"); },
              ThrowsMessage<ValueError>(
                  "TILECAST_CPU_CODE must be interpreter, avx2 or avx512, but is 'AVX'"));
  const cpu::ScopedLoopMaker scoped(
      {cpu::CpuCode::avx512, cpu::runnable_loop_makers().back().target});
  EXPECT_THAT(cpu::loop_maker_version, ThrowsMessage<ValueError>(HasSubstr("this CPU lacks")));
}

}  // namespace
}  // namespace tilecast::test
