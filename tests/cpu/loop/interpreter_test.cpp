// What the tests of whole programs do not reach: the operations that only the maths functions use,
// and code too large for the stack.
#include "cpu/loop/interpreter.h"

#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <bit>
#include <cmath>
#include <functional>
#include <vector>

#include "cpu/loop/builder.h"

namespace tilecast::cpu {
namespace {

constexpr int kCount = 1003;

/// Checks code of one f32 input against `expected`, on every instruction set.
void expect_results(const std::function<Value(Value)>& body,
                    const std::function<float(float)>& expected) {
  Builder builder;
  const Value result = body(builder.emit(Op::load, Lane::f32, {}, 1));
  const Code code = builder.finish({&result, 1});
  std::vector<float> x(kCount);
  for (int i = 0; i < kCount; ++i) x[i] = static_cast<float>(i - 500) / 7;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    std::vector<float> y(kCount);
    Block block = {kCount, 1, nullptr, {}};
    block.streams[0].data = reinterpret_cast<std::byte*>(y.data());
    block.streams[1].data = reinterpret_cast<std::byte*>(x.data());
    interpret(code, {})->run(block);
    hwy::SetSupportedTargetsForTest(0);
    for (int i = 0; i < kCount; ++i) {
      ASSERT_EQ(std::bit_cast<std::uint32_t>(y[i]), std::bit_cast<std::uint32_t>(expected(x[i])))
          << x[i] << " on " << hwy::TargetName(target);
    }
  }
}

TEST(Interpreter, FusedOperationsRoundOnce) {
  expect_results([](Value x) { return multiply_add(x, x, -(x * x)); },
                 [](float x) { return std::fma(x, x, -(x * x)); });
  expect_results([](Value x) { return apply(Op::multiply_subtract, x, x, x * x); },
                 [](float x) { return std::fma(x, x, -(x * x)); });
  expect_results([](Value x) { return apply(Op::negated_multiply_add, x, x, x * x); },
                 [](float x) { return std::fma(-x, x, x * x); });
}

TEST(Interpreter, FusedOperationsRoundOnceNearTies) {
  // The product is a little less than half of the addend's last bit. In f64 the sum would be a tie.
  constexpr float kAbove = 0x1.000002p0F;
  constexpr float kBelow = 0x1.fffffcp-1F;
  for (const float factor : {0x1p-18F, -0x1p-18F, 0x1p-19F, -0x1p-19F}) {
    expect_results([&](Value x) { return multiply_add(kAbove, kBelow * factor, x); },
                   [&](float x) { return std::fma(kAbove, kBelow * factor, x); });
  }
}

TEST(Interpreter, LooksUpByTheLowThreeBits) {
  const Table table = {3, 1, 4, 15, 9, 2, 6, 5};
  expect_results(
      [&](Value x) { return x.builder->lookup(table, convert(Op::to_integer, Lane::i32, x)); },
      [&](float x) { return table[static_cast<int>(x) & 7]; });
}

TEST(Interpreter, CallsWhereTheMaskIsSet) {
  constexpr ScalarFunction kSum = [](std::uint64_t b, std::uint64_t c) -> std::uint64_t {
    return std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(b)) +
                                        static_cast<float>(c));
  };
  expect_results(
      [&](Value x) {
        return x.builder->call(kSum, x > 30.0, convert(Op::to_float, Lane::f64, x),
                               x.builder->number(Lane::i8, -1), x);
      },
      [](float x) { return x > 30 ? x + 255 : x; });
}

TEST(Interpreter, KeepsHundredsOfValuesAlive) {
  constexpr int kValues = 300;
  const auto sum_of_multiples = [](auto x) {
    std::vector<decltype(x)> multiples;
    for (int i = 2; i < kValues; ++i) multiples.push_back(x * static_cast<float>(i));
    for (const auto multiple : multiples) x = x + multiple;
    return x;
  };
  expect_results(sum_of_multiples, sum_of_multiples);
}

}  // namespace
}  // namespace tilecast::cpu
