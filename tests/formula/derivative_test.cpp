#include "formula/derivative.h"

#include <gtest/gtest.h>

#include <cmath>

#include "core/limits.h"
#include "formula/graph_builder.h"
#include "formula/one_element.h"
#include "formula/primitive_table.h"

namespace tilecast::formula {
namespace {

using enum DType;

/// Of the first output, for every input.
Graph gradient_of(const Graph& graph, const std::vector<Argument>& arguments) {
  std::vector<WantedGradient> wanted;
  for (int i = 0; i < std::ssize(arguments); ++i) wanted.push_back({i, f64});
  return derivative(graph, types_of(arguments), wanted, std::vector{0});
}

std::vector<double> slopes(const Graph& graph, std::vector<Argument> arguments) {
  const Graph gradient = gradient_of(graph, arguments);
  arguments.emplace_back(OneElement(graph, arguments).type(0), 1);
  const OneElement call(gradient, arguments);
  std::vector<double> values;
  for (std::size_t i = 0; i < call.outputs.size(); ++i) values.push_back(call.real(i));
  return values;
}

std::vector<Argument> tensors(const std::vector<double>& values) {
  std::vector<Argument> arguments;
  for (const double value : values) arguments.emplace_back(f64, value);
  return arguments;
}

void expect_finite_differences(const Graph& graph, const std::vector<double>& point) {
  constexpr double kStep = 1e-6;
  const std::vector<double> found = slopes(graph, tensors(point));
  for (std::size_t i = 0; i < point.size(); ++i) {
    const auto moved = [&](double step) {
      std::vector<double> near = point;
      near[i] += step;
      return OneElement(graph, tensors(near)).real(0);
    };
    const double expected = (moved(kStep) - moved(-kStep)) / (2 * kStep);
    EXPECT_NEAR(found[i], expected, 1e-7 * (1 + std::fabs(expected))) << to_text(graph) << " " << i;
  }
}

void expect_two_orders(const Graph& graph, std::vector<double> point) {
  expect_finite_differences(graph, point);
  const Graph gradient = gradient_of(graph, tensors(point));
  point.push_back(1.5);
  for (const int output : gradient.outputs) {
    Graph one = gradient;
    one.outputs = {output};
    expect_finite_differences(parse(to_text(one)), point);
  }
}

TEST(Derivative, AgreesWithFiniteDifferencesToSecondOrder) {
  for (const PrimitiveInfo& info : primitives()) {
    if (info.meaning.real == nullptr) continue;
    GraphBuilder builder;
    std::array operands = {kNoStep, kNoStep, kNoStep};
    for (int i = 0; i < info.arity; ++i) operands[i] = builder.input(i);
    const int node = builder.add({info.primitive, operands});
    const Graph graph = builder.finish({"a", "b", "c"}, {node});
    expect_two_orders(graph, {0.7, 0.3, 0.9});
    expect_two_orders(graph, {0.2, 0.6, 0.8});
    expect_two_orders(graph, {0.9, -0.4, 0.1});
  }
  for (const char* text : {"t = a * b; where(a > b, t * t, sin(t)) + t", "a ** 2 * b ** 3 + 2 ** a",
                           "t = exp(a); where(a > 0, where(b > 0.5, t, t * b), t * t)"}) {
    for (const double a : {-0.4, 0.9}) {
      for (const double b : {0.3, 0.6}) expect_two_orders(parse(text), {a, b});
    }
  }
}

TEST(Derivative, TreatsKinksAsPyTorchDoesAndIgnoresTheSideNotChosen) {
  const std::tuple<const char*, std::vector<double>, std::vector<double>> cases[] = {
      {"abs(x)", {0}, {0}},
      {"floor(x) + round(x) + sign(x) + x // 1", {0}, {0}},
      {"a % b", {-7, 2}, {1, 4}},
      {"maximum(a, b)", {1, 1}, {0.5, 0.5}},
      {"minimum(a, b)", {1, 1}, {0.5, 0.5}},
      {"maximum(a, b)", {NAN, 1}, {1, 1}},
      {"clip(x, a, b)", {0, 0, 1}, {1, 0, 0}},
      {"clip(x, a, b)", {1, 0, 1}, {1, 0, 0}},
      {"clip(x, a, b)", {-1, 0, 0}, {0, 0, 0}},
      {"clip(x, a, b)", {0, 2, 1}, {0, 0, 1}},
      {"a ** b", {0, 0}, {0, 0}},
      {"a ** b", {0, 1}, {1, 0}},
      {"a ** b", {0, 0.5}, {HUGE_VAL, 0}},
      {"atan2(a, b)", {0, 0}, {0, 0}},
      {"where(x > 0, sqrt(x), x)", {-1}, {1}},
      {"where(x > 20, x, log1p(exp(x)))", {1000}, {1}},
      {"t = log(x); where(x > 0, t, 0) + where(x > 1, t * t, x)", {0}, {1}},
      {"maximum(log(x), -100)", {0}, {0}},
  };
  for (const auto& [text, point, expected] : cases) {
    EXPECT_EQ(slopes(parse(text), tensors(point)), expected) << text;
  }
}

TEST(Derivative, PassesThroughFloatsOnly) {
  using Values = std::vector<double>;
  EXPECT_EQ(slopes(parse("x * n * s + i32(x) + (x > 0)"), {{f16, 2}, {i8, 3}, 0.5}),
            Values({1.5, 0, 0}));
  EXPECT_EQ(slopes(parse("x ** n"), {{f32, 1}, {i8, -128}}), Values({-128, 0}));
  EXPECT_EQ(slopes(parse("where(m, 0, x)"), {{u8, 2}, {f32, 1}}), Values({0, 0}));
  EXPECT_EQ(slopes(parse("f16(x * 0.1)"), {{f64, 1}}), Values({0.1}));
}

TEST(Derivative, TakesAGradientForEachChosenOutput) {
  const Graph graph = parse("a, grad1: a * grad1, exp(a), a + grad1");
  const std::vector<InputType> types(2, {bf16, false});
  const std::vector<WantedGradient> wanted = {{1, bf16}};
  EXPECT_EQ(to_text(derivative(graph, types, wanted, std::vector{0, 2})),
            "a, grad1, grad2, grad3: bf16(grad3 + grad2 * a)");
  EXPECT_THROW(derivative(graph, types, wanted, std::vector(kMostInputs, 0)), ValueError);
}

}  // namespace
}  // namespace tilecast::formula
