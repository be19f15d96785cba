// The cases that a problem file's sizes, bounds and lists lead to. No kernel is compiled.
#include <gmock/gmock.h>

#include <set>

#include "support/sandbox.h"
#include "tilecast/error.h"
#include "tools/judge/values.h"

namespace tilecast::judge {
namespace {

using testing::HasSubstr;

class ProblemFile : public test::Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    if (shell("\"${TILECAST_PYTHON:-python3}\" -c 'import numpy'").status != 0) {
      GTEST_SKIP() << "no Python with NumPy";
    }
  }

  static std::unique_ptr<Problem> problem_with(const std::string& lines) {
    test::write_file("p.py",
                     "inputs = {'x': '... 2*n', 'i': 'n'}\ndtypes = [('f32', 'i8', 'f32')]\n"
                     "reference = lambda x, i: x\n" +
                         lines);
    return python_problem("p.py");
  }
};

TEST_F(ProblemFile, EveryCaseKeepsTheRulesAndSomeReachTheBounds) {
  const auto problem = problem_with(
      "inputs = {'x': '... m groups * n + 1', 'i': 'n'}\nattributes = {'groups': [2, 3]}\n"
      "axis_ranges = {'...': (1, 2), 'm': (4, 9), 'n': (5, 200)}\nranges = {'i': ('-m', 'n')}");
  const Scope scope = {problem->columns};
  std::vector<Recipe> recipes = choose_cases(*problem, scope);
  const std::vector<Recipe> simpler = simpler_cases(*problem, scope, recipes.back());
  ASSERT_FALSE(simpler.empty());
  recipes.insert(recipes.end(), simpler.begin(), simpler.end());
  std::set<std::int64_t> ranks, ms, ns;
  for (const Recipe& recipe : recipes) {
    const Shape& x = recipe.shapes[0];
    const std::int64_t m = x.end()[-2];
    const std::int64_t n = recipe.shapes[1].at(0);
    EXPECT_EQ(x.back(), std::get<std::int64_t>(recipe.attributes[0]) * n + 1);
    EXPECT_TRUE(parse_case(*problem, to_text(*problem, recipe)) == recipe);
    ranks.insert(std::ssize(x));
    ms.insert(m);
    ns.insert(n);
    const Array indices = make_inputs(*problem, recipe, 0)[1];
    for (std::int64_t i = 0; i < n; ++i) {
      const std::int64_t index = std::stoll(indices.text(i));
      ASSERT_TRUE(-m <= index && index < n) << index;
    }
  }
  EXPECT_THAT(ranks, testing::ElementsAre(3, 4));
  EXPECT_EQ(std::pair(*ms.begin(), *ms.rbegin()), (std::pair<std::int64_t, std::int64_t>(4, 9)));
  EXPECT_EQ(std::pair(*ns.begin(), *ns.rbegin()), (std::pair<std::int64_t, std::int64_t>(5, 200)));
}

TEST_F(ProblemFile, LargeFactorsLoseNoKindOfValues) {
  const auto problem = problem_with("inputs['x'] = '... 4096*n'");
  std::set<Values> kinds;
  for (const Recipe& recipe : choose_cases(*problem, {problem->columns}))
    kinds.insert(recipe.values);
  EXPECT_EQ(kinds.size(), 8);
}

TEST_F(ProblemFile, ListedCasesKeepOnlyTheLimitsThatTheUserGives) {
  const auto problem = problem_with(
      "inputs = {'x': '?', 'i': '?'}\ngenerate_cases = False\n"
      "cases = ['f32:1000x1000 i8:7', 'f32:2x3x4 i8:5x5 cores=2']");
  Scope scope = {problem->columns};
  const std::vector<Recipe> recipes = choose_cases(*problem, scope);
  ASSERT_EQ(recipes.size(), 2);
  EXPECT_EQ(to_text(*problem, recipes[0]), "f32:2x3x4 i8:5x5 cores=2");
  EXPECT_TRUE(simpler_cases(*problem, scope, recipes[1]).empty());
  scope.max_listed_elements = 1000;
  EXPECT_EQ(choose_cases(*problem, scope).size(), 1);
}

TEST_F(ProblemFile, MayUseTheNameCasesForSomethingElse) {
  EXPECT_THAT(problem_with("cases = [(3, 5)]\nfirst = cases[0]")->warnings, testing::IsEmpty());
  EXPECT_THAT(problem_with("cases = []\ncases.append((3, 5))")->warnings,
              testing::ElementsAre(HasSubstr("'cases' is ignored")));
}

TEST_F(ProblemFile, MistakesAreNamed) {
  for (const auto& [lines, message] : std::vector<std::pair<std::string, std::string>>{
           {"cases = ['f32:7 i8:3']", "'f32:7 i8:3': the case's shapes do not fit"},
           {"cases = ['f32:4 i8:2']\naxis_ranges = {'n': (3, None)}", "n is 2, but at least 3"},
           {"cases = ['f32:2 i8:1']\nranges = {'i': (1, 'n')}", "the range of i is empty"},
           {"cases = ['f32:2 i8:1'] * 10001", "more than 10000 cases"},
           {"generate_cases = False", "needs a line like cases"},
           {"axis_ranges = {'k': (1, 2)}", "'k', which is not an axis"},
           {"axis_ranges = {'n': (5, 4)}", "low <= high"},
           {"ranges = {'i': (0, 'k')}", "neither an axis nor an integer attribute"},
           {"inputs['i'] = 'a*b'", "do not tell the size of 'a'"},
           {"inputs['i'] = 'n/2'", "write \"2*n\""},
           {"inputs['i'] = '?'", "needs a list of cases"}}) {
    const auto load = [text = lines] { problem_with(text); };
    EXPECT_THAT(load, testing::ThrowsMessage<ValueError>(HasSubstr(message))) << lines;
  }
}

}  // namespace
}  // namespace tilecast::judge
