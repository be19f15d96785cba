// Exact steps give the bits of the scalar evaluator.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "ascend/lowering/run.h"
#include "formula/evaluate.h"
#include "formula/scalar.h"
#include "formula/typing.h"
#include "support/random.h"
#include "tilecast/error.h"

namespace tilecast::test {
namespace {

using enum DType;
using formula::is_float;
using formula::Primitive;

const std::vector<DType> kTypes = {f32, f16, bf16, i8, u8, i16, i32, i64, boolean};

/// Often at or beside a power of 2, where types end and roundings tie.
Element draw(Random& random, DType type) {
  if (type == boolean) return element_of<std::uint8_t>(random.chance(50) ? 0 : random.bits());
  if (random.chance(25)) {
    return element_of(random.bits() >> (64 - 8 * size_of(type)));
  }
  const auto power = [&] {
    return std::uint64_t{1} << random.between(0, is_float(type) ? 63 : 8 * size_of(type) - 1);
  };
  std::uint64_t whole = random.chance(30) ? 0 : power();
  if (random.chance(30)) whole += whole >> 24;
  whole += random.between(-2, 2);
  const auto number = static_cast<std::int64_t>(random.chance(50) ? whole : 0 - whole);
  if (!is_float(type)) return formula::from_integer(number, type);
  if (random.chance(15))
    return formula::from_real(
        random.pick<double>({NAN, INFINITY, -INFINITY, -0.0, 1e-45, -6e-8, 65520}), type);
  return formula::from_real(
      static_cast<double>(number) + 0.25 * static_cast<double>(random.between(0, 3)), type);
}

formula::Program program_of(const std::string& text, const std::vector<DType>& types) {
  std::vector<formula::InputType> inputs;
  inputs.reserve(types.size());
  for (const DType type : types) inputs.push_back({type, false});
  return formula::assign_types(formula::parse(text), inputs).program;
}

bool has_same_bits(const Element& a, const Element& b, DType type) {
  return std::equal(a.bytes.begin(), a.bytes.begin() + size_of(type), b.bytes.begin());
}

/// The sign of a zero and the payload of a NaN may differ.
bool is_same(const Element& a, const Element& b, DType type) {
  if (!is_float(type)) return has_same_bits(a, b, type);
  const double x = formula::real_in(a, type);
  const double y = formula::real_in(b, type);
  return x == y || (std::isnan(x) && std::isnan(y));
}

void check(Random& random, const formula::Program& program, const std::vector<DType>& types,
           std::span<const Element> uniforms = {}, decltype(is_same) agree = is_same) {
  constexpr std::size_t kCount = 256;
  std::vector<Column> inputs(types.size());
  for (std::size_t at = 0; at < kCount * types.size(); ++at) {
    inputs[at / kCount].push_back(draw(random, types[at / kCount]));
  }
  const ascend::Lowered lowered = ascend::lower(program, types);
  for (const int output : lowered.outputs) EXPECT_FALSE(lowered.values[output].is_tied);
  const std::vector<Column> outputs = run_lowered(lowered, inputs, uniforms);
  std::vector<Element> expected(outputs.size());
  for (std::size_t at = 0; at < kCount; ++at) {
    std::vector<Element> row;
    std::string shown;
    for (const Column& input : inputs) {
      shown +=
          fmt::format(" {} {:#x}", name_of(types[row.size()]), value_in<std::uint64_t>(input[at]));
      row.push_back(input[at]);
    }
    formula::evaluate(program, row, uniforms, expected);
    for (std::size_t output = 0; output < outputs.size(); ++output) {
      ASSERT_TRUE(
          agree(outputs[output][at], expected[output], program.steps[program.outputs[output]].type))
          << fmt::format("output {} is {:#x} and not {:#x} for{}", output,
                         value_in<std::uint64_t>(outputs[output][at]),
                         value_in<std::uint64_t>(expected[output]), shown);
    }
  }
}

/// Turns the last input into a uniform, or a constant.
formula::Program with_scalar(formula::Program program, int input, Primitive leaf,
                             const Element& value) {
  for (formula::Step& step : program.steps) {
    if (step.primitive == Primitive::input && step.index == input) {
      step = {.primitive = leaf, .type = step.type, .value = value};
    }
  }
  return program;
}

/// The last input takes turns as a tensor, a uniform and a constant.
void check_forms(Random& random, const std::string& text, std::vector<DType> types,
                 bool as_tensor = true) {
  SCOPED_TRACE(text);
  const formula::Program program = program_of(text, types);
  if (as_tensor) check(random, program, types);
  const DType type = types.back();
  types.pop_back();
  for (const Primitive leaf : {Primitive::uniform, Primitive::constant}) {
    Element value = as_tensor || random.chance(30)
                        ? draw(random, type)
                        : formula::from_integer(random.between(-1, 33), type);
    if (type == boolean) value = formula::from_integer(formula::integer_in(value, type), type);
    SCOPED_TRACE(fmt::format("scalar {:#x}", value_in<std::uint64_t>(value)));
    check(random, with_scalar(program, static_cast<int>(types.size()), leaf, value), types,
          {&value, 1});
  }
}

const std::vector<std::string> kForAll = {"{0} + {1}",
                                          "{0} * {1}",
                                          "{0} < {1}",
                                          "{0} <= {1}",
                                          "{0} > {1}",
                                          "{0} >= {1}",
                                          "{0} == {1}",
                                          "{0} != {1}",
                                          "minimum({0}, {1})",
                                          "maximum({0}, {1})",
                                          "clip({0}, {1}, {2})",
                                          "where(bool({0}), {1}, {2})",
                                          "where({0} < {1}, {2}, {0})",
                                          "isnan({0})",
                                          "isinf({0})",
                                          "isfinite({0})"};
const std::vector<std::string> kForNumbers = {"{0} - {1}",  "-{0}",       "abs({0})",
                                              "sign({0})",  "floor({0})", "ceil({0})",
                                              "round({0})", "trunc({0})"};
const std::vector<std::string> kForBits = {"{0} & {1}", "{0} | {1}", "{0} ^ {1}", "~{0}"};

std::vector<std::string> steps_for(DType type) {
  std::vector<std::string> steps = kForAll;
  if (type != boolean) steps.insert(steps.end(), kForNumbers.begin(), kForNumbers.end());
  if (!is_float(type)) steps.insert(steps.end(), kForBits.begin(), kForBits.end());
  return steps;
}

std::string filled(const std::string& step, const std::string& a, const std::string& b,
                   const std::string& c) {
  return fmt::format(fmt::runtime(step), a, b, c);
}

TEST(Lowering, EveryStepOnEveryType) {
  for_each_seed(1, [](Random& random) {
    for (const DType type : kTypes) {
      for (const std::string& step : steps_for(type)) {
        const std::string text =
            "a, b, c: " + filled(step, "a", "c", "b") + ", " + filled(step, "c", "a", "b");
        check_forms(random, text, {type, type, type});
      }
    }
  });
}

TEST(Lowering, EveryCast) {
  for_each_seed(2, [](Random& random) {
    for (const DType from : kTypes) {
      for (const DType to : kTypes)
        check_forms(random, fmt::format("{0}(a), {0}(b)", name_of(to)), {from, from});
    }
  });
}

TEST(Lowering, ShiftsByAnyScalar) {
  for_each_seed(12, [](Random& random) {
    for (const DType type : {i8, u8, i16, i32})
      check_forms(random, "a << n, (a + a) >> n, a >> n", {type, type}, false);
  });
}

TEST(Lowering, RandomFormulas) {
  for_each_seed(150, [](Random& random) {
    const std::vector<DType> few = {random.pick(kTypes), random.pick(kTypes)};
    const std::vector<DType> types = {random.pick(few), random.pick(few), random.pick(few)};
    std::vector<std::string> names = {"a", "b", "c"};
    std::string text = "a, b, c: ";
    for (int step = 0; step < 6; ++step) {
      const DType type = random.pick(few);
      const auto operand = [&](const std::string& name) {
        // Without the cast, 16-bit floats stay wide between steps.
        return is_float(type) && random.chance(50) ? fmt::format("f32({})", name)
                                                   : fmt::format("{}({})", name_of(type), name);
      };
      const std::string first = operand(names.back());
      const std::string second = operand(random.pick(names));
      const std::string third = operand(random.pick(names));
      names.push_back(fmt::format("t{}", step));
      text +=
          names.back() + " = " + filled(random.pick(steps_for(type)), first, second, third) + "; ";
    }
    check_forms(random, text + fmt::format("t2, t4, {}(t5)", name_of(random.pick(few))), types);
  });
}

TEST(Lowering, WhereKeepsBits) {
  Random random(0);
  for (const DType type : {f32, f16, bf16, f64}) {
    const formula::Program program = {{{.primitive = Primitive::input, .type = boolean, .index = 0},
                                       {.primitive = Primitive::input, .type = type, .index = 1},
                                       {.primitive = Primitive::input, .type = type, .index = 2},
                                       {Primitive::where, type, {0, 1, 2}}},
                                      {3}};
    check(random, program, {boolean, type, type}, {}, has_same_bits);
  }
}

TEST(Lowering, TakesFewCalls) {
  const auto calls = [](const std::string& text, const std::vector<DType>& types) {
    return ascend::lower(program_of(text, types), types).calls.size();
  };
  EXPECT_EQ(calls("a + b", {f16, f16}), 1);
  EXPECT_EQ(calls("maximum(a + b, 0)", {f16, f16}), 2);
  EXPECT_EQ(calls("a * b + a * b", {f32, f32}), 2);
  EXPECT_EQ(calls("where(m > 0, x * 0.125, -10000.0)", {f16, f16}), 3);
  EXPECT_EQ(calls("where(m, x * 0.125, -10000.0)", {boolean, f16}), 4);
  EXPECT_EQ(calls("where((a < b) & (a > 0), a, b)", {f32, f32}), 4);
  EXPECT_EQ(calls("a & b", {i8, i8}), 1);
}

TEST(Lowering, RefusesByName) {
  const auto refusal = [](const std::string& text, DType type) -> std::string {
    const std::vector<DType> types = {type, type};
    try {
      ascend::lower(program_of(text, types), types);
    } catch (const TypeError& error) {
      return error.what();
    }
    return "";
  };
  using testing::StartsWith;
  EXPECT_THAT(refusal("a + b", f64), StartsWith("cannot compute add of f64"));
  EXPECT_THAT(refusal("a // b", i32), StartsWith("cannot compute floor_divide of i32"));
  EXPECT_THAT(refusal("a << b", u8), StartsWith("cannot compute shift_left of u8 by a tensor"));
}

}  // namespace
}  // namespace tilecast::test
