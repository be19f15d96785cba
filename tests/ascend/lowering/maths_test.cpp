// Inexact steps stay near the scalar evaluator over the whole range of f32.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

#include "ascend/lowering/run.h"
#include "formula/evaluate.h"
#include "formula/typing.h"
#include "support/random.h"

namespace tilecast::test {
namespace {

using Limits = std::numeric_limits<float>;

constexpr std::size_t kCount = 4096;

/// The least `absolute` forgives only the coarse steps of subnormals.
struct Bound {
  double relative;
  double absolute = 1e-38;
};

std::vector<float> special_values() {
  constexpr float kPi = std::numbers::pi_v<float>;
  constexpr float kNearestToAPole = 16367173 * 0x1p72F;
  std::vector<float> values;
  for (const float size :
       {0.0F, Limits::denorm_min(), Limits::min(), 0.1F, 0.5F, 1.0F, 2.0F, 3.0F, 128.0F, kPi / 2,
        kPi, 0x1p23F + 1, kNearestToAPole, Limits::max(), Limits::infinity(), Limits::quiet_NaN()})
    values.insert(values.end(), {size, -size});
  return values;
}

/// Any bits, a number of ordinary size, or tenths, whose quotients are often nearly whole.
float draw(Random& random) {
  if (random.chance(33)) return std::bit_cast<float>(static_cast<std::uint32_t>(random.bits()));
  if (random.chance(33)) return static_cast<float>(random.between(-500, 500)) / 10;
  return std::ldexp(static_cast<float>(random.between(-(1 << 24), 1 << 24)),
                    static_cast<int>(random.between(-36, -17)));
}

/// Every pair of special values, and then drawn ones.
const std::vector<Column>& arguments() {
  static const std::vector<Column> columns = [] {
    std::vector<Column> made(2);
    const auto add = [&](float x, float y) {
      made[0].push_back(element_of(x));
      made[1].push_back(element_of(y));
    };
    for (const float x : special_values()) {
      for (const float y : special_values()) add(x, y);
    }
    Random random(17);
    while (made[0].size() < kCount) {
      const float x = draw(random);
      add(x, draw(random));
    }
    return made;
  }();
  return columns;
}

formula::Program program_of(const std::string& text) {
  const std::vector<formula::InputType> inputs(2, {DType::f32, false});
  return formula::assign_types(formula::parse("x, y: " + text), inputs).program;
}

ascend::Lowered lowered(const formula::Program& program) {
  return ascend::lower(program, std::array{DType::f32, DType::f32});
}

bool is_near(double actual, double expected, Bound bound) {
  if (std::isnan(expected)) return std::isnan(actual);
  if (std::isinf(expected)) return actual == expected;
  return std::abs(actual - expected) <= bound.absolute + bound.relative * std::abs(expected);
}

void check(const std::string& text, Bound bound) {
  const formula::Program program = program_of(text);
  const Column results = run_lowered(lowered(program), arguments())[0];
  for (std::size_t at = 0; at < kCount; ++at) {
    const std::array row = {arguments()[0][at], arguments()[1][at]};
    std::array<Element, 1> reference = {};
    formula::evaluate(program, row, {}, reference);
    const auto actual = value_in<float>(results[at]);
    const auto expected = value_in<float>(reference[0]);
    ASSERT_TRUE(is_near(actual, expected, bound))
        << fmt::format("{} is {} and not {} for x = {}, y = {}", text, actual, expected,
                       value_in<float>(row[0]), value_in<float>(row[1]));
  }
}

TEST(LoweredMaths, DivisionAndRemaindersRoundOnlyOnce) {
  for (const char* text : {"x / y", "x / 41", "x / -8", "x / 0", "3 / x", "sqrt(x)", "x % y",
                           "x % 1", "x % -4", "x % 0.25", "x % 6.2831853", "x % 0", "1e30 % x"})
    check(text, {0, 0});
}

TEST(LoweredMaths, SmallFloorQuotientsAreExact) {
  for (const char* text : {"x // y", "x // 0.1", "x // -2", "x // 0", "7 // x"})
    check(text, {0x1p-20});
}

TEST(LoweredMaths, ExponentialsAndLogarithmsKeepTheirDigitsNearZero) {
  for (const char* text : {"exp(x)", "log(x)", "log2(x)", "log10(x)", "rsqrt(x)", "sigmoid(x)"})
    check(text, {4e-7});
  for (const char* text : {"expm1(x)", "log1p(x)"}) check(text, {3e-6});
  for (const char* text : {"tanh(x)", "erf(x)"}) check(text, {1.2e-5});
}

TEST(LoweredMaths, AddingOneToTanhOrErfSavesCalls) {
  check("1 + tanh(x)", {0, 4e-7});
  check("erf(x) + 1", {0, 5e-6});
  check("erf(x) + 2", {0, 5e-6});
  const auto calls = [](const char* text) { return lowered(program_of(text)).calls.size(); };
  EXPECT_LT(calls("1 + tanh(x)"), calls("tanh(x)"));
  EXPECT_LT(calls("erf(x) + 1"), calls("erf(x)"));
}

TEST(LoweredMaths, AnglesMayHaveAnySize) {
  for (const char* text : {"sin(x)", "cos(x)"}) check(text, {0, 2e-6});
  check("tan(x)", {1e-6});
}

TEST(LoweredMaths, InversesFindTheAngle) {
  for (const char* text : {"asin(x)", "acos(x)", "atan(x)", "atan2(x, y)", "atan2(x, -1)"})
    check(text, {1.2e-6});
}

TEST(LoweredMaths, PowersFollowC) {
  for (const char* text : {"x ** y", "2 ** x", "0.1 ** x", "1 ** x", "0 ** x", "(-2) ** x"})
    check(text, {1e-5});
  for (const char* exponent : {"0", "1", "2", "7", "-3", "32", "33", "0.5", "-0.5", "1.5", "inf"})
    check(fmt::format("x ** {}", exponent), {1e-5});
}

TEST(LoweredMaths, ResultsStayWithinOne) {
  for (const char* name : {"sin", "cos", "tanh", "erf", "sigmoid"})
    check(fmt::format("f32(abs({}(x)) > 1)", name), {0, 0});
}

}  // namespace
}  // namespace tilecast::test
