#include "cpu/maths/measure.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <ostream>

#include "cpu/loop/interpreter.h"
#include "cpu/loop/maker.h"
#include "cpu/loop/maths.h"
#include "cpu/native/native.h"

namespace tilecast::test {
namespace {

using formula::Primitive;

template <class Reference>
constexpr MathsFunction function(const char* name, Primitive primitive, double bound, Reference f) {
  return {name, primitive, bound, f, f};
}

constexpr std::array kFunctions = {
    function("exp", Primitive::exp, 2, [](auto x, auto) { return std::exp(x); }),
    function("expm1", Primitive::expm1, 4, [](auto x, auto) { return std::expm1(x); }),
    function("log", Primitive::log, 2, [](auto x, auto) { return std::log(x); }),
    function("log1p", Primitive::log1p, 2, [](auto x, auto) { return std::log1p(x); }),
    function("log2", Primitive::log2, 2, [](auto x, auto) { return std::log2(x); }),
    function("log10", Primitive::log10, 2, [](auto x, auto) { return std::log10(x); }),
    function("tanh", Primitive::tanh, 4, [](auto x, auto) { return std::tanh(x); }),
    function("sigmoid", Primitive::sigmoid, 4, [](auto x, auto) { return 1 / (1 + std::exp(-x)); }),
    function("erf", Primitive::erf, 4, [](auto x, auto) { return std::erf(x); }),
    function("rsqrt", Primitive::rsqrt, 4, [](auto x, auto) { return 1 / std::sqrt(x); }),
    function("asin", Primitive::asin, 4, [](auto x, auto) { return std::asin(x); }),
    function("acos", Primitive::acos, 4, [](auto x, auto) { return std::acos(x); }),
    function("atan", Primitive::atan, 4, [](auto x, auto) { return std::atan(x); }),
    function("sin", Primitive::sin, 4, [](auto x, auto) { return std::sin(x); }),
    function("cos", Primitive::cos, 4, [](auto x, auto) { return std::cos(x); }),
    function("tan", Primitive::tan, 4, [](auto x, auto) { return std::tan(x); }),
    function("atan2", Primitive::atan2, 4, [](auto x, auto y) { return std::atan2(x, y); }),
    function("pow", Primitive::pow, 4, [](auto x, auto y) { return std::pow(x, y); }),
};

template <class T, class Wide>
double error_of(T result, Wide truth) {
  using Limits = std::numeric_limits<T>;
  constexpr double kWrong = std::numeric_limits<double>::infinity();
  if (std::isnan(result) || std::isnan(truth)) {
    return std::isnan(result) && std::isnan(truth) ? 0 : kWrong;
  }
  if (std::signbit(result) != std::signbit(truth)) return kWrong;
  if (truth == 0 || std::isinf(truth)) return result == truth ? 0 : kWrong;
  // Infinity counts as the float after the largest.
  const Wide beyond = std::ldexp(Wide{1}, Limits::max_exponent);
  const Wide distance =
      std::min<Wide>(std::abs(result), beyond) - std::min(std::abs(truth), beyond);
  const int exponent =
      std::clamp(std::ilogb(truth), Limits::min_exponent - 1, Limits::max_exponent - 1);
  return static_cast<double>(std::ldexp(std::abs(distance), Limits::digits - 1 - exponent));
}

double error_of(const MathsFunction& function, float x, float y, float result) {
  return error_of(result, function.for_f32(x, y));
}

double error_of(const MathsFunction& function, double x, double y, double result) {
  return error_of(result, function.for_f64(x, y));
}

}  // namespace

std::span<const MathsFunction> maths_functions() { return kFunctions; }

std::unique_ptr<cpu::Loop> fastest_loop(const cpu::Code& code, const cpu::LoopKind& kind) {
  const bool is_native = cpu::runnable_loop_makers().front().code != cpu::CpuCode::interpreter;
  return is_native ? cpu::generate(code, kind, cpu::VectorWidth::avx2) : cpu::interpret(code, kind);
}

template <class T>
std::vector<T> results_at(Primitive primitive, Points<T> points) {
  const cpu::Lane lane = sizeof(T) == 4 ? cpu::Lane::f32 : cpu::Lane::f64;
  cpu::Builder builder;
  const cpu::Value x = builder.emit(cpu::Op::load, lane, {}, 1);
  const cpu::Value y = builder.emit(cpu::Op::load, lane, {}, 2);
  const std::array outputs = {cpu::maths_function(primitive, x, y)};

  std::vector<T> results(points.x.size());
  cpu::Block block = {std::ssize(results), 1, nullptr, {}};
  block.streams[0].data = reinterpret_cast<std::byte*>(results.data());
  block.streams[1].data = reinterpret_cast<std::byte*>(points.x.data());
  block.streams[2].data = reinterpret_cast<std::byte*>(points.y.data());
  fastest_loop(builder.finish(outputs), {})->run(block);
  return results;
}

template <class T>
Worst worst_at(const MathsFunction& function, const Points<T>& points) {
  const std::vector<T> results = results_at(function.primitive, points);
  Worst worst;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const double error = error_of(function, points.x[i], points.y[i], results[i]);
    if (error > worst.error) worst = {error, points.x[i], points.y[i], results[i]};
  }
  return worst;
}

template std::vector<float> results_at(Primitive, Points<float>);
template std::vector<double> results_at(Primitive, Points<double>);
template Worst worst_at(const MathsFunction&, const Points<float>&);
template Worst worst_at(const MathsFunction&, const Points<double>&);

std::ostream& operator<<(std::ostream& stream, const Worst& worst) {
  return stream << worst.error << " ULP at " << std::hexfloat << worst.x << ", " << worst.y
                << ", which gave " << worst.result << std::defaultfloat;
}

}  // namespace tilecast::test
