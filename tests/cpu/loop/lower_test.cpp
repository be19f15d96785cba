// Every exact step, on every type, against the scalar evaluator.
#include "cpu/loop/lower.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "cpu/loop/loop_check.h"
#include "formula/scalar.h"
#include "tilecast/error.h"

namespace tilecast::test {
namespace {

using enum DType;

constexpr std::array kIntegers = {i8, u8, i16, i32, i64};
constexpr std::array kWideFloats = {f32, f64};

Column singles(DType type) { return size_of(type) <= 2 ? every_value(type) : edge_values(type); }

std::vector<Column> pairs(DType type) {
  const bool is_small = size_of(type) == 1 && type != boolean;
  const Column column = is_small ? every_value(type) : edge_values(type);
  return combinations({column, column});
}

/// A formula of `a` whose outputs are the ten casts of `value`.
std::string all_casts(std::string_view value) {
  std::string text = fmt::format("a: v = {}; ", value);
  for (const DTypeInfo& to : kDTypes) text += fmt::format("{}(v), ", to.name);
  return text + "v";
}

TEST(Lower, CastsBetweenAllTypes) {
  for (const DTypeInfo& from : kDTypes) {
    EXPECT_TRUE(loops_are_right(all_casts("a"), {singles(from.dtype)}));
  }
}

TEST(Lower, CastsOfValuesWithKnownBounds) {
  for (const char* value : {"clip(a, -127, 127)",
                            "clip(round(a), -300, 2049)",
                            "clip(a, 0.5, 255.5)",
                            "clip(floor(a), -256, 256)",
                            "maximum(a, 3)",
                            "minimum(a, 2147483648)",
                            "clip(a, -2147483648, 70000)",
                            "where(a > 0, 257, -2)",
                            "a > 1",
                            "i32(a) & 255",
                            "(i64(a) & 4095) - 2047",
                            "(i8(a) & 127) + 1",
                            "i16(clip(a, 5, 9))",
                            "u8(clip(i32(a), -1, 9))",
                            "f32(i8(a))",
                            "f16(clip(a, 0, 32767))",
                            "bf16(a) + 0",
                            "f16(a) + 0",
                            "f16(u8(a)) * 3",
                            "bf16(i16(a)) * 3",
                            "i64(a) - 9007199254740993"}) {
    for (const DType type : kWideFloats) {
      EXPECT_TRUE(loops_are_right(all_casts(value), {edge_values(type)}));
    }
  }
}

TEST(Lower, StepsThatAllTypesHave) {
  for (const DTypeInfo& type : kDTypes) {
    EXPECT_TRUE(
        loops_are_right("a + b, a * b, a < b, a <= b, a > b, a >= b, a == b, a != b, "
                        "minimum(a, b), maximum(a, b), clip(a, b, a * b), "
                        "where(a < b, a, b)",
                        pairs(type.dtype)));
    EXPECT_TRUE(
        loops_are_right("abs(a), sign(a), floor(a), ceil(a), round(a), trunc(a), sqrt(a), "
                        "isnan(a), isinf(a), isfinite(a)",
                        {singles(type.dtype)}));
    if (type.dtype == boolean) continue;
    EXPECT_TRUE(loops_are_right("a - b, -a, a / b, a // b, a % b", pairs(type.dtype)));
  }
}

TEST(Lower, IntegerSteps) {
  for (const DType type : kIntegers) {
    EXPECT_TRUE(loops_are_right("a & b, a | b, a ^ b, ~a, a << b, a >> b, a ** b", pairs(type)));
  }
}

TEST(Lower, IntegerStepsWithAConstant) {
  for (const DType type : kIntegers) {
    for (const auto& value : edge_values(type).values) {
      const std::string text =
          fmt::format("b = {}({}); a // b, a % b, a << b, a >> b, a ** b, a < b, b // a",
                      name_of(type), formula::integer_in(value, type));
      EXPECT_TRUE(loops_are_right(text, {edge_values(type)}));
    }
  }
}

TEST(Lower, FloatStepsWithAConstant) {
  for (const DType type : kWideFloats) {
    for (const char* value : {"0.0", "-0.0", "1", "-2", "0.125", "3", "inf", "-inf", "nan",
                              "2.0 ** 127", "2.0 ** -126", "2.0 ** -140"}) {
      const std::string text = fmt::format(
          "b = {}; a / b, a // b, a % b, minimum(a, b), minimum(b, a), maximum(a, b), "
          "maximum(b, a), clip(a, b, 1), clip(a, -1, b)",
          value);
      EXPECT_TRUE(loops_are_right(text, {edge_values(type)}));
    }
  }
}

TEST(Lower, BytesOverAConstant) {
  for (const DType type : {u8, i8}) {
    for (const char* value : {"255", "-127.5", "3", "0.229", "1e-38", "3e38", "0.0", "inf"}) {
      const std::string text = fmt::format("a / {0}, -f32(a) / {0}, (f32(a) - 128) / {0}", value);
      EXPECT_TRUE(loops_are_right(text, {every_value(type)}));
    }
  }
}

TEST(Lower, FloorDivisionNearWholeQuotients) {
  std::mt19937_64 random(1);
  for (const DType type : {f32, f64, i32, i64}) {
    std::vector<Column> inputs = {{type, {}}, {type, {}}};
    const auto number = [&](int bits) {
      return static_cast<double>(static_cast<std::int64_t>(random()) >> (63 - random() % bits));
    };
    for (int i = 0; i < 20000; ++i) {
      const double divisor = number(30) / 7;
      const Element b = formula::from_real(divisor, type);
      const double product = formula::real_in(b, type) * number(size_of(type) * 7);
      inputs[0].values.push_back(formula::from_real(product + i % 3 - 1, type));
      inputs[1].values.push_back(b);
    }
    EXPECT_TRUE(loops_are_right("a // b, a % b", inputs));
  }
}

TEST(Lower, SmallConstantPowers) {
  // Every f32 exponent is among the values of bf16, and the factor fills their low bits.
  const char* powers =
      "x ** 0, x ** 1, x ** 2, x ** 3, x ** 4, x ** -1, x ** -2, x ** 0.5, x ** -0.5, x ** 1.5";
  EXPECT_TRUE(loops_are_right(fmt::format("x = f32(a) * 0.9876543; {}", powers),
                              {every_value(bf16)}, {.kind = {}, .ulps = 3}));
  for (const DType type : kWideFloats) {
    // The product makes each NaN quiet. C does not say what pow gives for the other kind.
    EXPECT_TRUE(loops_are_right(fmt::format("x = a * 1; {}", powers), {edge_values(type)},
                                {.kind = {}, .ulps = 3}));
  }
}

TEST(Lower, BoolsAsBytesAndAsMasksOfEveryWidth) {
  const Column numbers = {i8, {formula::from_integer(0, i8), formula::from_integer(5, i8)}};
  const std::vector<Column> inputs =
      combinations({edge_values(boolean), edge_values(boolean), numbers, numbers});
  for (const char* p : {"a", "x > 1", "i16(x) > 1", "f32(x) > 1", "i64(x) > 1"}) {
    for (const char* q : {"b", "y > 1", "f32(y) > 1", "f64(y) > 1", "True"}) {
      const std::string text = fmt::format(
          "a, b, x, y: p = {}; q = {}; p & q, p | q, p ^ q, ~p, p < q, p >= q, p == q, "
          "where(p, q, a), where(b, p, q), where(p, x, y), where(p & q, f64(x), 2), "
          "where(q, f16(x), f16(y)), p * 2.5, i64(p), bf16(p)",
          p, q);
      EXPECT_TRUE(loops_are_right(text, inputs));
    }
  }
}

TEST(Lower, NanStaysNanInBf16) {
  for (const char* value :
       {"a", "a * 3", "-a", "abs(a)", "maximum(a, 1)", "where(a > 1, 0.1, a)", "a % 3", "sign(a)",
        "round(a)", "sigmoid(a * 0)", "log(a * 0 - 1)", "exp(a * 0)", "a + nan", "sqrt(a)"}) {
    for (const DType type : {f32, f16, bf16, f64}) {
      EXPECT_TRUE(loops_are_right(fmt::format("bf16({})", value), {edge_values(type)}));
    }
  }
}

/// Mostly steps whose lowering leans on what is known of their operands.
std::string random_expression(std::mt19937& random, int depth) {
  constexpr std::array kLeaves = {"a", "b", "a",   "b",    "a",   "0",
                                  "1", "4", "127", "-0.0", "2.5", "-300.0"};
  constexpr std::array kForms = {"minimum({}, {})",
                                 "maximum({}, {})",
                                 "clip({}, {}, {})",
                                 "where({} > 1, {}, {})",
                                 "round({})",
                                 "floor({})",
                                 "({} + {})",
                                 "(i16({}) - {})",
                                 "(i32({}) & i32({}))",
                                 "(i16({}) // {})",
                                 "({} * {})",
                                 "f32({})",
                                 "f16({})",
                                 "bf16({})",
                                 "f64({})",
                                 "i8({})",
                                 "u8({})",
                                 "i32({})",
                                 "i64({})"};
  if (depth == 0 || random() % 4 == 0) return kLeaves[random() % kLeaves.size()];
  std::array<std::string, 3> operands;
  for (std::string& operand : operands) operand = random_expression(random, depth - 1);
  return fmt::format(fmt::runtime(kForms[random() % kForms.size()]), operands[0], operands[1],
                     operands[2]);
}

TEST(Lower, RandomFormulas) {
  std::mt19937 random(1);
  int checked = 0;
  for (int i = 0; i < 150; ++i) {
    const std::string text = "a, b: " + random_expression(random, 4);
    const DType first = kDTypes[random() % kDTypes.size()].dtype;
    const DType second = kDTypes[random() % kDTypes.size()].dtype;
    try {
      ASSERT_TRUE(
          loops_are_right(text, {random_values(first, 500, 1), random_values(second, 500, 2)}));
      ++checked;
    } catch (const ValueError& error) {
      EXPECT_THAT(error.what(), testing::HasSubstr("fit"));
    }
  }
  EXPECT_GT(checked, 100);
}

int count_of(cpu::Op op, std::string_view text, const std::vector<DType>& types) {
  const cpu::Code code = cpu::lower(program_of(text, types), 0);
  return static_cast<int>(std::ranges::count(code.instructions, op, &cpu::Instruction::op));
}

TEST(Lower, LeavesOutWorkThatCannotMatter) {
  using cpu::Op;
  EXPECT_EQ(count_of(Op::not_equal, "a * b - 0.1", {bf16, bf16}), 0);
  EXPECT_EQ(count_of(Op::not_equal, "bf16(a * b)", {bf16, f32}), 1);
  EXPECT_EQ(count_of(Op::maximum, "i8(clip(round(a), -127, 127))", {f32}), 1);
  EXPECT_EQ(count_of(Op::select, "i8(clip(maximum(a, 0), -127, 127))", {f32}), 0);
  EXPECT_EQ(count_of(Op::to_half, "f16(a) * b", {i8, f16}), 1);
  EXPECT_EQ(count_of(Op::divide, "a / 8, b // 8", {f32, i32}), 0);
  EXPECT_EQ(count_of(Op::divide, "f32(a) / 255", {u8}), 0);
  EXPECT_EQ(count_of(Op::from_half, "where(a, b, c)", {boolean, f16, f16}), 0);
}

}  // namespace
}  // namespace tilecast::test
