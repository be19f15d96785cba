// The printed steps among plain numbers give the bits that the back ends use.
#include "api/export/number_code.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <sstream>

#include "api/export/sources.h"
#include "formula/primitive_table.h"
#include "formula/step_values.h"
#include "support/sandbox.h"

namespace tilecast {
namespace {

using formula::Primitive;
using formula::Program;

constexpr std::array kValues = {0.0F,     -0.0F, 1.0F,  -1.0F,  2.5F,    -7.3F,      200.0F,
                                65520.0F, 3e-8F, 6e-5F, 1e-39F, 3.4e38F, -HUGE_VALF, NAN};

constexpr std::string_view kMain = R"(
int main() {{
  const uint32_t bits[] = {{{}}};
  for (const uint32_t a : bits) for (const uint32_t b : bits) {{
    const uint32_t given[] = {{a, b}};
    float attributes[2];
    std::memcpy(attributes, given, sizeof given);
    uint32_t words[{}] = {{}};
    tilecast::ascend::set(attributes, words);
    std::fwrite(words, sizeof words, 1, stdout);
  }}
}}
)";

/// Every cast from f32, f64 and i64, and every primitive on floats, integers and bool.
Program every_step() {
  Program program;
  const int a = program.append({.primitive = Primitive::input, .type = DType::f64, .index = 0});
  const int b = program.append({.primitive = Primitive::input, .type = DType::f64, .index = 1});
  for (const DType dtype : {DType::f64, DType::f32, DType::i64, DType::i8, DType::boolean}) {
    const std::array operands = {
        program.converted(a, dtype), program.converted(b, dtype),
        program.append(
            {Primitive::constant, dtype, {-1, -1, -1}, 0, formula::from_integer(3, dtype)})};
    for (const DTypeInfo& to : kDTypes) program.converted(operands[0], to.dtype);
    for (const formula::PrimitiveInfo& info : formula::primitives()) {
      const bool is_real = formula::is_float(dtype);
      if (is_real ? info.meaning.real == nullptr : info.meaning.integer == nullptr) continue;
      const bool is_test =
          info.rule == formula::TypeRule::comparison || info.rule == formula::TypeRule::test;
      formula::Step step = {info.primitive, is_test ? DType::boolean : dtype};
      std::copy_n(operands.begin(), info.arity, step.operands.begin());
      program.append(step);
    }
  }
  program.append({Primitive::where, DType::f64, {program.converted(a, DType::boolean), a, b}});
  for (int i = 0; i < std::ssize(program.steps); ++i) program.outputs.push_back(i);
  return program;
}

using NumberCodeTest = test::Sandbox;

TEST_F(NumberCodeTest, AgreesWithTheEvaluator) {
  const Program program = every_step();
  const NumberCode code = print_numbers(program, {});
  Amalgam sources;
  for (const std::string& header : code.headers) sources.add(header);
  sources.add_code("Numbers",
                   "#include <cstdio>\n#include <cstring>\n"
                   "void set(const float* attributes, uint32_t* words) {\n" +
                       code.statements + "}\n");
  std::string bits;
  for (const float value : kValues)
    bits += fmt::format("{}U,", std::bit_cast<std::uint32_t>(value));
  test::write_file("main.cpp", sources.text() + fmt::format(kMain, bits, 2 * program.steps.size()));
  const test::Outcome ran = shell("c++ -std=c++14 -pedantic-errors main.cpp -o main && ./main");
  ASSERT_EQ(ran.status, 0) << ran.err;

  std::istringstream printed(ran.out);
  for (const float a : kValues) {
    for (const float b : kValues) {
      const formula::StepValues values(program, [&](const formula::Step& step) {
        return element_of<double>(step.index == 0 ? a : b);
      });
      for (const int step : program.outputs) {
        Element got = {};
        ASSERT_TRUE(printed.read(reinterpret_cast<char*>(got.bytes.data()), sizeof got));
        const DType dtype = program.steps[step].type;
        const auto is_nan = [dtype](Element it) { return std::isnan(formula::real_in(it, dtype)); };
        ASSERT_TRUE(got.bytes == values[step].bytes || (is_nan(got) && is_nan(values[step])))
            << info_of(program.steps[step].primitive).name << " to " << name_of(dtype) << " of "
            << a << " and " << b;
      }
    }
  }
}

}  // namespace
}  // namespace tilecast
