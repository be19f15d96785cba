// Formulas as problems. The CPU engine plays the kernel, so nothing is compiled.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "api/call_options.h"
#include "tools/judge/elements.h"
#include "tools/judge/verdict.h"

namespace tilecast::judge {
namespace {

using testing::HasSubstr;

/// Computes a formula whose numbers come after its tensors.
class CpuSubject : public Subject {
 public:
  explicit CpuSubject(const std::string& text) : callee_(text) {}

  const CaseResult& compilation() const override { return compilation_; }
  void restart() override {}
  std::vector<std::string> sources() const override { return {}; }

  CaseResult run(const Case& c, const Limits& /*limits*/) override {
    CaseResult result;
    result.seen.launches = 1;
    if (c.watched) return result;
    std::vector<Input> inputs;
    inputs.reserve(c.inputs.size() + c.attributes.size());
    for (const Tensor& tensor : c.inputs) inputs.emplace_back(ConstTensorView(view_of(tensor)));
    for (const Attribute& value : c.attributes) inputs.emplace_back(Number(std::get<float>(value)));
    std::vector<TensorView> outputs;
    outputs.reserve(c.outputs.size());
    for (const Tensor& tensor : c.outputs) outputs.push_back(view_of(tensor));
    callee_.run(as_operands(inputs), outputs, Backend::cpu);
    return result;
  }

 private:
  static TensorView view_of(const Tensor& t) { return {t.data, dtype_for(t.type), t.shape}; }

  Callee callee_;
  CaseResult compilation_;
};

bool passes_for(const std::string& wanted, const std::string& dtypes, const std::string& computed) {
  const auto problem = formula_problem(Callee(wanted), dtypes);
  CpuSubject subject(computed);
  Plan plan;
  plan.scope = {.columns = problem->columns, .max_elements = 4500};
  plan.is_strict = true;
  plan.show_progress = [](const std::string&) {};
  return reach_verdict(*problem, subject, plan).passed();
}

TEST(FormulaProblem, TakesMixedTypesNumbersAndSeveralOutputs) {
  const std::string text = "q, m, b, s: where(m, q * s + b, 0), q > 100";
  const std::string dtypes = "u8+bool+f16+number,i32+u8+f32+number";
  EXPECT_TRUE(passes_for(text, dtypes, text));
  EXPECT_FALSE(passes_for(text, dtypes, "q, m, b, s: where(m, q * s + b, 0), q >= 100"));
  EXPECT_FALSE(passes_for(text, dtypes, "q, m, b, s: where(m, q * abs(s) + b, 0), q > 100"));
  EXPECT_FALSE(passes_for(text, dtypes, "q, m, b, s: m * (q * s + b), q > 100"));
}

TEST(FormulaProblem, ForgivesOnlyWhatAnInexactStepExplains) {
  EXPECT_TRUE(passes_for("i8(round(x / s))", "f32", "i8(round(x / s + 0.0005))"));
  EXPECT_FALSE(passes_for("i8(round(x / s))", "f32", "i8(round(x / s + 0.005))"));
  EXPECT_FALSE(passes_for("i8(round(x * s))", "f32", "i8(round(x * s + 0.0005))"));
  EXPECT_TRUE(passes_for("where(exp(x) > y, x, y)", "f32", "where(exp(x) - 0.0005 > y, x, y)"));
  EXPECT_TRUE(passes_for("x / y * 1000", "f32", "x / y * 1.000001 * 1000"));
  EXPECT_FALSE(passes_for("tanh(x) * 1000", "f32", "(tanh(x) + 0.0005) * 1000"));
}

TEST(FormulaProblem, ManyInputsShareTheirCasesButEachBroadcasts) {
  const auto cases_for = [](int count) {
    std::string text = "x0";
    for (int i = 1; i < count; ++i) text += fmt::format(" + x{}", i);
    const auto problem = formula_problem(Callee(text), "f32");
    return choose_cases(*problem, {.columns = problem->columns});
  };
  const std::vector<Recipe> recipes = cases_for(16);
  EXPECT_LE(recipes.size(), cases_for(4).size());
  for (int input = 0; input < 16; ++input) {
    std::set<std::string> patterns;
    for (const Recipe& recipe : recipes) {
      std::string pattern;
      for (const std::int64_t size : recipe.shapes[input]) pattern += size == 1 ? '1' : 'n';
      if (recipe.shapes[input] != recipe.shapes[(input + 1) % 16]) patterns.insert(pattern);
    }
    EXPECT_THAT(patterns, testing::IsSupersetOf({"1", "n", "n1", "n1n", "n11"})) << input;
  }
}

TEST(FormulaProblem, CasesReplayAndGiveTheirTypes) {
  const Callee callee("x * cores + y");
  const auto problem = formula_problem(callee, "u8+number+f16");
  for (const Recipe& recipe : choose_cases(*problem, {.columns = problem->columns})) {
    const std::string text = to_text(*problem, recipe);
    EXPECT_EQ(to_text(*problem, parse_case(*problem, text)), text);
    EXPECT_EQ(dtypes_of_case(callee.input_names(), text), "u8+number+f16");
  }
  EXPECT_THAT([&] { dtypes_of_case(callee.input_names(), "f32:3"); },
              testing::ThrowsMessage<ValueError>(HasSubstr("each input (x cores y)")));
}

TEST(FormulaProblem, AllIsEachTypeThatItTakes) {
  EXPECT_EQ(formula_problem(Callee("x << y"), "all")->columns.size(), 5);
  EXPECT_THROW(formula_problem(Callee("x << y"), ""), TypeError);
  EXPECT_THROW(formula_problem(Callee("x + y"), "f64"), TypeError);
}

}  // namespace
}  // namespace tilecast::judge
