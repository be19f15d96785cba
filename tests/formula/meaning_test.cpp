#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>

#include "formula/one_element.h"
#include "formula/primitive_table.h"
#include "formula/ranges.h"

namespace tilecast::formula {
namespace {

using enum DType;

/// As in "f32 1.5, bool 1".
std::string results(const char* text, const std::vector<Argument>& arguments) try {
  const OneElement call(parse(text), arguments);
  std::string list;
  for (std::size_t i = 0; i < call.outputs.size(); ++i) {
    const DType type = call.type(i);
    const double real = std::isnan(call.real(i)) ? NAN : call.real(i);
    list += fmt::format("{}{} ", i == 0 ? "" : ", ", name_of(type));
    list +=
        type == i64 ? std::to_string(integer_in(call.outputs[i], type)) : fmt::format("{}", real);
  }
  return list;
} catch (const TypeError& error) {
  return std::string("TypeError: ") + error.what();
} catch (const ValueError& error) {
  return std::string("ValueError: ") + error.what();
}

struct Case {
  const char* text;
  std::vector<Argument> arguments;
  const char* expected;
};

void expect_results(const std::vector<Case>& cases) {
  for (const auto& [text, arguments, expected] : cases) {
    EXPECT_EQ(results(text, arguments), expected) << text;
  }
}

std::string steps_of(const char* text, const std::vector<Argument>& arguments) {
  const Typed typed = assign_types(parse(text), types_of(arguments));
  std::string list;
  for (const Step& step : typed.program.steps) {
    list += fmt::format("{}:{} ", info_of(step.primitive).name, name_of(step.type));
  }
  return list;
}

TEST(Meaning, EachStepPromotesItsOwnOperands) {
  expect_results({
      {"a + b, a + a, a < b", {{u8, 200}, {i8, 100}}, "i16 300, u8 144, bool 0"},
      {"a * b", {{f16, 3}, {bf16, 2}}, "f32 6"},
      {"a / b, sqrt(b), a / 512, a ** b",
       {{u8, 2}, {i64, 4}},
       "f32 0.5, f32 2, f32 0.00390625, i64 16"},
      {"a + 1, a + 0.5, a + True", {{i8, 1}}, "i8 2, f32 1.5, i8 2"},
      {"floor(a), isnan(a), isfinite(a)",
       {{i64, INT64_MAX}},
       "i64 9223372036854775807, bool 0, bool 1"},
      {"m + m, m * m, ~m, m + 1, abs(m)",
       {{boolean, true}},
       "bool 1, bool 1, bool 0, i64 2, bool 1"},
      {"where(m, 1.0, 0), where(m, 1, 0), where(m, True, False)",
       {{u8, 2}},
       "f32 1, i64 1, bool 1"},
      {"x * f64(2), i8(300)", {{f32, 1}}, "f64 2, i8 44"},
  });
}

TEST(Meaning, HalvesRoundOnlyAtOutputsAndCasts) {
  expect_results({
      {"x * 65536.0 / 65536, x * 65536.0", {{f16, 2}}, "f16 2, f16 inf"},
      {"x + 1 - x, f16(x + 1) - x, f32(x + 1)", {{f16, 2048}}, "f16 1, f16 0, f32 2049"},
      {"n - x", {{i32, 2049}, {f16, 2048}}, "f16 1"},
      {"where(m, x, 2049) - 2048", {{boolean, false}, {f16, 0}}, "f16 1"},
      {"x * s / s", {{bf16, 3}, 1.001}, "bf16 3"},
  });
  EXPECT_EQ(steps_of("where(m, x, 0)", {{boolean, true}, {f16, 1}}),
            "input:bool input:f16 constant:f16 where:f16 ");
}

TEST(Meaning, PlainNumbersAreWorkedOutOnceIn64Bits) {
  expect_results({
      {"x * (1e30 * 1e30 / 1e60 + 1)", {{f32, 3}}, "f32 6"},
      {"x + (s + 1 - s)", {{f32, 0}, 1e10}, "f32 1"},
      {"x + (s - 999)", {{i8, 1}, 1000}, "i8 2"},
      {"s / 2, s // 2, s > 2", {3}, "f32 1.5, i64 1, bool 1"},
      {"s, x, y: y - s", {1, {i8, 0}, {i8, 5}}, "i8 4"},
  });
  EXPECT_EQ(steps_of("x * exp(1 - s) + f32(2) / 3", {{f32, 1}, 0.5}),
            "input:f32 uniform:f32 multiply:f32 constant:f32 add:f32 ");
}

TEST(Meaning, ComparisonsUseAnIntegersTrueValue) {
  for (const int n : {-257, -1, 0, 44, 45, 255, 256, 300}) {
    const std::string expected = fmt::format("bool {:d}, bool {:d}, bool {:d}, bool {:d}", 44 < n,
                                             n <= 44, n == 44, n != 44);
    const std::string text = "x < n, n <= x, x == n, n != x";
    EXPECT_EQ(results(text.c_str(), {{u8, 44}, n}), expected);
    EXPECT_EQ(results(fmt::format("n = {}; {}", n, text).c_str(), {{u8, 44}}), expected);
  }
  EXPECT_EQ(steps_of("x < 7", {{u8, 1}}), "input:u8 constant:u8 less:bool ");
}

TEST(Meaning, IntegersFollowPythonAndNumPy) {
  expect_results({
      {"a // b, a % b, -a // -b, -a % -b", {{i8, -7}, {i8, 2}}, "i8 -4, i8 1, i8 -4, i8 -1"},
      {"a // 0, a % 0, a % -1, a // -1 == a", {{i64, INT64_MIN}}, "i64 0, i64 0, i64 0, bool 1"},
      {"a << 8, a >> 8, a << -1, a >> -1, a >> 1", {{i8, -6}}, "i8 0, i8 -1, i8 0, i8 -1, i8 -3"},
      {"a >> 1, a >> 200, -a, ~a, sign(a)", {{u8, 200}}, "u8 100, u8 0, u8 56, u8 55, u8 1"},
      {"2 ** n, 1 ** n, (-1) ** n, 7 ** -n", {{i8, -3}}, "i8 0, i8 1, i8 -1, i8 87"},
      {"abs(a), a & 129 - 256, a | 1, a ^ -1", {{i8, -128}}, "i8 -128, i8 -128, i8 -127, i8 127"},
  });
}

TEST(Meaning, FloatsAndCasts) {
  expect_results({
      {"i8(x), u8(-x), i8(-x / 200), i8(i32(x))", {{f32, 300.7}}, "i8 127, u8 0, i8 -1, i8 44"},
      {"i64(x), i32(x * 0), bool(x * 0)",
       {{f32, HUGE_VAL}},
       "i64 9223372036854775807, i32 0, bool 1"},
      {"i64(f32(n))", {{i64, (1LL << 60) + (1LL << 36) + 1}}, "i64 1152921642045800448"},
      {"round(x), round(x + 1), ceil(-x), trunc(-x)", {{f32, 0.5}}, "f32 0, f32 2, f32 -0, f32 -0"},
      {"x // 0.1, x // 0, x % 0, x % -1, -x % 3",
       {{f64, 1}},
       "f64 9, f64 inf, f64 nan, f64 -0, f64 2"},
      {"minimum(x, nan), maximum(nan, x), clip(x, 0, nan)",
       {{f32, 1}},
       "f32 nan, f32 nan, f32 nan"},
      {"clip(x, 3, 2), where(x > 0, x, nan), sign(x * nan)", {{f32, 1}}, "f32 2, f32 1, f32 nan"},
      {"sigmoid(x), sigmoid(-x), rsqrt(x), x ** 0",
       {{f32, HUGE_VAL}},
       "f32 1, f32 0, f32 0, f32 1"},
      {"sigmoid(x) == exp(x), exp(x) > 0", {{f64, -720}}, "bool 1, bool 1"},
  });
}

TEST(Meaning, RefusalsNameTheStep) {
  const Case cases[] = {
      {"a - b", {{boolean, true}, {boolean, true}}, "TypeError: '-' does not take bool, in a - b"},
      {"-(x > 0)", {{f32, 1}}, "TypeError: '-' does not take bool, in -(x > 0); write ~a"},
      {"x ^ 2", {{f16, 1}}, "TypeError: '^' does not take f16, in x ^ 2; a power"},
      {"n << 1.0", {{i32, 1}}, "TypeError: '<<' does not take f32"},
      {"where(n, 1, 2)", {{i32, 1}}, "TypeError: the condition must be bool or u8, but is i32"},
      {"a + b", {{i32, 1}}, "TypeError: the formula takes 2 inputs, but got 1"},
      {"x + 256", {{u8, 1}}, "ValueError: 256 does not fit in u8"},
      {"where(x, x, -1)", {{u8, 1}}, "ValueError: -1 does not fit in u8"},
      {"x * (s + 1)", {{i8, 1}, 127}, "ValueError: s + 1 is 128, which does not fit in i8"},
  };
  for (const auto& [text, arguments, expected] : cases) {
    EXPECT_THAT(results(text, arguments), testing::StartsWith(expected));
  }
}

TEST(Ranges, AllowOnlyWhatAnInexactStepCanCause) {
  const OneElement call(parse("exp(x), i8(exp(x)), i8(exp(x) + 0.5), x / 3"), {{f32, 0}});
  const Program& program = call.typed.program;
  EXPECT_EQ(follows_inexact_step(program), std::vector({true, true, true, false}));
  std::vector<Range> ranges(call.outputs.size());
  evaluate_ranges(program, call.inputs, call.uniforms, cpu_error, ranges);
  const std::pair<double, double> expected[] = {{1 - 0x1p-22, 1 + 0x1p-22}, {0, 1}, {1, 1}, {0, 0}};
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const DType type = call.type(i);
    EXPECT_EQ(std::pair(real_in(ranges[i].low, type), real_in(ranges[i].high, type)), expected[i]);
    EXPECT_FALSE(ranges[i].may_be_nan);
  }
}

}  // namespace
}  // namespace tilecast::formula
