// Conversions on the way into and out of the engine.
#include <gtest/gtest.h>

#include <numeric>
#include <vector>

#include "support/cpu_settings.h"
#include "support/random.h"
#include "support/rounding_points.h"

namespace tilecast::test {
namespace {

using enum DType;

Tensor every_value(DType dtype) {
  std::vector<std::uint64_t> bits(std::size_t{1} << (8 * width(dtype)));
  std::iota(bits.begin(), bits.end(), 0);
  return tensor_of_bits(dtype, {std::ssize(bits)}, bits);
}

/// Converts `from` to `to` as the result is stored.
Call cast_on_output(const Tensor& from, DType to) {
  return {"where", {Number(true), from, from}, {}, make_tensor(to, from.shape)};
}

/// Converts `from` by promoting it with a tensor of type `other`.
Call cast_on_input(const Tensor& from, DType other) {
  const Tensor out = make_tensor(promoted(from.dtype, other), from.shape);
  return {"where", {Number(true), from, make_tensor(other, {1})}, {}, out};
}

class ShortFloats : public testing::TestWithParam<DType> {};

TEST_P(ShortFloats, EveryValueConvertsToEveryFloatType) {
  const Tensor all = every_value(GetParam());
  for (const DType to : {f32, f16, bf16, f64}) {
    EXPECT_TRUE(right_on_cpu(cast_on_output(all, to)));
    EXPECT_TRUE(right_on_cpu(cast_on_input(all, to)));
  }
}

TEST_P(ShortFloats, EveryValueGoesThroughArithmetic) {
  const Tensor all = every_value(GetParam());
  const Tensor out = make_tensor(GetParam(), all.shape);
  const Tensor zero = tensor_of(GetParam(), all.shape, {-0.0});
  EXPECT_TRUE(right_on_cpu({"add", {all, zero}, {1}, out}));
  // Halving makes ties among the subnormals, and taking one and a half makes them everywhere.
  EXPECT_TRUE(right_on_cpu({"add", {zero, all}, {0.5}, out}));
  EXPECT_TRUE(right_on_cpu({"add", {all, all}, {0.5}, out}));
  EXPECT_TRUE(right_on_cpu({"add", {all, all}, {0.5000001}, out}));
  EXPECT_TRUE(right_on_cpu({"add", {all, all}, {0.4999999}, out}));
  EXPECT_TRUE(right_on_cpu({"fused_mul_add_add", {all, all, all, zero}, {}, out}));
}

TEST_P(ShortFloats, EveryTieRoundsToEvenOnOutput) {
  const std::vector<std::uint64_t> points = rounding_points(GetParam());
  const Tensor wide = tensor_of_bits(f32, {std::ssize(points)}, points);
  EXPECT_TRUE(right_on_cpu(cast_on_output(wide, GetParam())));
  EXPECT_TRUE(
      right_on_cpu({"add", {wide, Number(-0.0)}, {1}, make_tensor(GetParam(), wide.shape)}));
}

TEST_P(ShortFloats, EverySmallIntegerRounds) {
  for (const DType from : {boolean, i8, u8, i16}) {
    EXPECT_TRUE(right_on_cpu(cast_on_input(every_value(from), GetParam())));
  }
}

INSTANTIATE_TEST_SUITE_P(, ShortFloats, testing::Values(f16, bf16),
                         [](const auto& param) { return type_name(param.param); });

TEST(Conversions, EveryPairOfTypes) {
  Random random(3);
  for (const DType from : kAllTypes) {
    const Tensor values = random_tensor(random, from, {2'501});
    for (const DType to : kAllTypes) {
      EXPECT_TRUE(right_on_cpu(cast_on_input(values, to)));
      if (may_store(from, to)) {
        EXPECT_TRUE(right_on_cpu(cast_on_output(values, to)));
      }
    }
  }
}

void expect_cast(DType from, const Number& value, DType to, double expected) {
  const Call call = cast_on_output(tensor_of(from, {70}, {value}), to);
  EXPECT_TRUE(right_on_cpu(call));
  EXPECT_EQ(call.out.values(), std::vector<double>(70, expected));
}

// Each value is just above a tie of the short type, and f32 rounds it down onto that tie.
TEST(Conversions, ToShortFloatsGoThroughF32) {
  expect_cast(f64, 1 + 0x1p-11 + 0x1p-40, f16, 1);
  expect_cast(f64, 1 + 0x1p-8 + 0x1p-40, bf16, 1);
  expect_cast(i32, (1 << 30) + (1 << 22) + 1, bf16, 0x1p30);
}

// By way of f64, this one would land on a tie and round down.
TEST(Conversions, I64ToF32RoundsOnce) {
  const std::int64_t value = (std::int64_t{1} << 60) + (std::int64_t{1} << 36) + 1;
  expect_cast(i64, value, f32, 0x1p60 + 0x1p37);
}

TEST(Conversions, NarrowerIntegersWrap) {
  expect_cast(i32, 300, u8, 44);
  expect_cast(i64, -129, i8, 127);
  expect_cast(i8, -1, u8, 255);
  expect_cast(u8, 200, i16, 200);
}

}  // namespace
}  // namespace tilecast::test
