// Wrong kernels that the contest's values and thresholds would pass, beside their right twins.
#include <gmock/gmock.h>

#include <cstdlib>

#include "support/sandbox.h"
#include "tools/judge/kernel_file.h"
#include "tools/judge/reports.h"

namespace tilecast::judge {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kSoftmax = "(e := np.exp(x - x.max(-1, **k))) / e.sum(-1, **k)";

class Rows : public test::Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    if (shell("\"${TILECAST_PYTHON:-python3}\" -c 'import numpy'").status != 0) {
      GTEST_SKIP() << "no Python with NumPy";
    }
    plan.show_progress = [](const std::string&) {};
    plan.scope.max_elements = 4200;
  }

  void pose(const char* op, const std::string& formula, const std::string& more = "") {
    setenv("OPERATOR", op, 1);
    test::write_file(
        "p.py",
        "import numpy as np\ninputs = {'x': '... n'}\ndtypes = ['f32', 'f16', 'bf16']\n"
        "k = dict(keepdims=True)\n"
        "def reference(x): return np.broadcast_to(" +
            formula + ", x.shape)\n" + more);
    problem = python_problem("p.py");
    plan.scope.columns = problem->columns;
  }

  Verdict judge_with(const char* mistake) {
    if (!kernel)
      kernel.emplace(SOURCE_DIR "/tests/tools/judge/fallible_rows.asc", *problem, TOOLKIT);
    setenv("MISTAKE", mistake, 1);
    kernel->restart();
    return reach_verdict(*problem, *kernel, plan);
  }

  std::string text_of(const Verdict& verdict) const {
    return text_report({*problem, verdict, "", ""});
  }

  static void TearDownTestSuite() { kernel.reset(); }

  static inline std::optional<KernelFile> kernel;
  std::unique_ptr<Problem> problem;
  Plan plan;
};

TEST_F(Rows, WrongTwinsFailInEveryFloatType) {
  struct Twin {
    const char* op;
    const char* formula;
    Values telling;
  };
  for (const auto& [op, formula, telling] :
       {Twin{"softmax", kSoftmax, Values::large}, Twin{"wide_softmax", kSoftmax, Values::plain},
        Twin{"norm", "x / np.sqrt((x * x).mean(-1, **k) + 1e-5)", Values::zeros},
        Twin{"maximum", "x.max(-1, **k)", Values::negative},
        Twin{"step", "x >= 0.5", Values::ties}}) {
    SCOPED_TRACE(op);
    pose(op, formula);
    const Verdict right = judge_with("no");
    EXPECT_TRUE(right.passed()) << text_of(right);
    std::set<ContestType> caught;
    for (const Trial& trial : judge_with("yes").trials) {
      if (!trial.cause.empty() && trial.recipe.values == telling)
        caught.insert(trial.recipe.column[0]);
    }
    EXPECT_EQ(caught.size(), 3);
  }
}

TEST_F(Rows, CancellationFailsNoHonestKernel) {
  plan.scope.max_last_axis = 200;
  pose("deviations", "(x - x.mean(-1, **k)).sum(-1, **k)");
  Verdict verdict = judge_with("no");
  EXPECT_TRUE(verdict.passed()) << text_of(verdict);
  pose("cubes", "x * (x * x - (x * x).mean(-1, **k))", "skip_values = ['special']");
  verdict = judge_with("no");
  EXPECT_TRUE(verdict.passed()) << text_of(verdict);
  EXPECT_THAT(verdict.unchecked, Contains(HasSubstr("values=special")));
}

TEST_F(Rows, ReferencesMayOverflowOrRefuseValues) {
  pose("copy", "np.log(np.exp(x))");
  Verdict verdict = judge_with("no");
  EXPECT_TRUE(verdict.passed()) << text_of(verdict);
  pose("copy", "x if x.dtype == np.float64 and x.any() else 1 / 0");
  verdict = judge_with("no");
  EXPECT_TRUE(verdict.passed()) << text_of(verdict);
  EXPECT_THAT(verdict.unchecked, Contains(HasSubstr("values=zeros")));
}

TEST_F(Rows, TheHostMayNotDoTheWorkOrLendItsMemory) {
  pose("copy", "x");
  plan.only = {parse_case(*problem, "f32:4x32")};
  for (const char* harmless : {"clears_first", "copies_on_the_device"}) {
    const Verdict verdict = judge_with(harmless);
    EXPECT_TRUE(verdict.passed() && verdict.warnings.empty()) << text_of(verdict);
  }
  for (const char* mistake : {"fetches_and_gives_the_tail", "fetches_and_passes_through"}) {
    EXPECT_THAT(text_of(judge_with(mistake)),
                testing::ContainsRegex("host-result: .*fallible_rows.asc:[0-9]+: aclrtMemcpy"));
  }
  for (const char* mistake : {"passes_a_vector", "passes_the_shape"}) {
    EXPECT_THAT(text_of(judge_with(mistake)), HasSubstr("a card cannot read host memory"));
  }
}

TEST_F(Rows, StrictFailsOnAWarningAndStillChecksValues) {
  pose("copy", "x");
  plan.only = {parse_case(*problem, "f32:4x32")};
  EXPECT_TRUE(judge_with("fetches").passed());
  plan.is_strict = true;
  EXPECT_TRUE(judge_with("no").passed());
  const Verdict verdict = judge_with("fetches");
  EXPECT_FALSE(verdict.passed());
  EXPECT_THAT(verdict.faults, IsEmpty());
  EXPECT_THAT(junit_report({*problem, verdict, "", ""}), HasSubstr("failures=\"1\""));
  pose("copy", "-x");
  EXPECT_EQ(judge_with("fetches").faults.at(0).smallest.cause, "wrong-value");
}

TEST_F(Rows, EndlessPrintingTakesNoMemory) {
  pose("copy", "x");
  plan.only = {parse_case(*problem, "f32:8")};
  plan.limits = {std::chrono::seconds(2), 256 << 20};
  const Trial trial = judge_with("chatters").faults.at(0).smallest;
  EXPECT_EQ(trial.cause, "time-limit");
  EXPECT_THAT(trial.printed, testing::StartsWith("xxxx"));
}

TEST_F(Rows, NearMissesAmongKeysAreNamed) {
  pose("copy", "x * atol",
       "atol = 1\nTolerance = {}\nattrs = {}\nresult = 3\n"
       "import dataclasses\n@dataclasses.dataclass\nclass Settings:\n  scale: 'float' = 1\n");
  EXPECT_THAT(problem->warnings,
              ElementsAre(HasSubstr("'Tolerance' is ignored; did you mean 'tolerances'"),
                          HasSubstr("'attrs' is ignored; did you mean 'attributes'")));
}

TEST_F(Rows, JUnitHoldsOnlyCharactersThatXmlAllows) {
  pose("copy", "x");
  Verdict verdict;
  Trial& trial = verdict.faults.emplace_back().smallest;
  trial.cause = "crash";
  trial.printed = "a\xEF\xBF\xBF<\x01\xEF\xBF\xBEz\n\xF4\x90\x80\x80\n\xED\xA0\x80\n";
  const std::string xml = junit_report({*problem, verdict, "", ""});
  EXPECT_THAT(xml, HasSubstr("a?&#60; ?z"));
  for (const char* bytes : {"\xEF\xBF\xBF", "\xF4\x90", "\xED\xA0"}) {
    EXPECT_THAT(xml, testing::Not(HasSubstr(bytes)));
  }
}

TEST_F(Rows, KillingTheJudgeEndsItsChildren) {
  // Python holds the pipe open, so the reader ends only when Python does.
  test::write_file("p.py", "import time\nf = open('pipe', 'w')\ntime.sleep(600)\n");
  EXPECT_EQ(shell("mkfifo pipe; tilecast judge k.asc --problem p.py & "
                  "exec 7<pipe; sleep 0.2; kill -9 $!; timeout 60 cat <&7")
                .status,
            0);
}

}  // namespace
}  // namespace tilecast::judge
