#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <set>

#include "api/operators.h"
#include "support/sandbox.h"
#include "tilecast/error.h"
#include "tools/judge/kernel_file.h"
#include "tools/judge/values.h"
#include "tools/judge/verdict.h"

namespace tilecast::judge {
namespace {

using test::Outcome;
using testing::HasSubstr;
using testing::Not;

Array filled(ContestType type, std::int64_t count, double value) {
  Array array(type, {count});
  for (std::int64_t i = 0; i < count; ++i) array.set(i, value);
  return array;
}

Comparison compare(const Array& actual, const Array& expected) {
  return compare(actual, expected, usual_tolerance(expected.type()));
}

/// Judges a kernel that makes the mistake which $MISTAKE names.
class FallibleAdd {
 public:
  explicit FallibleAdd(const std::string& name)
      : kernel_(SOURCE_DIR "/tests/tools/judge/" + name, *problem_, TOOLKIT) {
    EXPECT_FALSE(kernel_.compilation().failure) << kernel_.compilation().printed;
    plan.show_progress = [](const std::string&) {};
  }

  Verdict judge_with(const char* mistake) {
    kernel_.restart();
    setenv("MISTAKE", mistake, 1);
    Verdict verdict = reach_verdict(*problem_, kernel_, plan);
    unsetenv("MISTAKE");
    return verdict;
  }

  Plan plan;

 private:
  std::unique_ptr<Problem> problem_ = operator_problem("add");
  KernelFile kernel_;
};

TEST(Rule, RoundsTheReferenceOnce) {
  EXPECT_EQ(filled(ContestType::f16, 1, 1 + 0x1p-11 + 0x1p-40).real(0), 1 + 0x1p-10);
  EXPECT_EQ(filled(ContestType::f16, 1, 1 + 0x1p-11).real(0), 1);
  EXPECT_EQ(filled(ContestType::f16, 1, 65520).real(0), INFINITY);
}

TEST(Rule, AllowsOnePercentOfSmallErrors) {
  const Array expected = filled(ContestType::f32, 100, 1);
  Array actual = filled(ContestType::f32, 100, 1.0009);
  actual.set(7, 1.005);
  EXPECT_TRUE(compare(actual, expected).passes);
  EXPECT_EQ(compare(actual, expected).wrong, 1);
  actual.set(8, 1.005);
  EXPECT_FALSE(compare(actual, expected).passes);
  actual = expected;
  for (const double bad : {1.02, double{NAN}, double{INFINITY}}) {
    actual.set(7, bad);
    EXPECT_FALSE(compare(actual, expected).passes);
    EXPECT_TRUE(compare(actual, actual).passes);
  }
}

TEST(Rule, NeverMatchesANumberWithNanOrInfinity) {
  const Tolerance unlimited = {1e-3, 1e-3, INFINITY};
  for (const double bad : {double{NAN}, double{INFINITY}}) {
    Array expected = filled(ContestType::f32, 1000, 1);
    expected.set(7, bad);
    EXPECT_FALSE(compare(filled(ContestType::f32, 1000, 1), expected, unlimited).passes);
  }
}

TEST(Cases, ReachTheLargestSizeUnderOtherLimits) {
  const auto problem = operator_problem("add");
  const Scope scope = {.columns = {problem->columns[0]},
                       .max_elements = 1 << 24,
                       .multiple = 16,
                       .max_last_axis = 1030};
  const std::vector<Recipe> recipes = choose_cases(*problem, scope);
  for (const Recipe& recipe : recipes) EXPECT_LE(recipe.shapes[1].back(), 1024);
  EXPECT_EQ(recipes.back().shapes[0], (Shape{1 << 14, 1024}));
}

TEST(Cases, GiveAddrNanWithAZeroBetaButNeverAZeroAlpha) {
  const auto problem = operator_problem("addr");
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    int hidden = 0;
    for (const Recipe& recipe :
         choose_cases(*problem, {.columns = {problem->columns[0]}, .seed = seed})) {
      if (recipe.values != Values::special) continue;
      EXPECT_THAT(to_text(*problem, recipe), Not(HasSubstr("alpha=0")));
      hidden += to_text(*problem, recipe).find("beta=0") != std::string::npos ? 1 : 0;
    }
    EXPECT_EQ(hidden, 1);
  }
}

TEST(Cases, StayInScopeAndReplay) {
  for (const Operator& op : operators()) {
    const auto problem = operator_problem(op.signature.name);
    const Scope scope = {problem->columns, false, 2, 5000, 16};
    const std::vector<Recipe> recipes = choose_cases(*problem, scope);
    EXPECT_GT(recipes.size(), 50);
    for (const Recipe& recipe : recipes) {
      const std::string text = to_text(*problem, recipe);
      EXPECT_EQ(to_text(*problem, parse_case(*problem, text)), text);
      EXPECT_LE(recipe.shapes[0].size(), 2) << text;
      EXPECT_LE(count_of(recipe.shapes[0]), 5000) << text;
      EXPECT_EQ(recipe.shapes[0].back() % 16, 0) << text;
    }
  }
}

TEST(BrokenKernels, FailWithTheRightCause) {
  FallibleAdd add("broken_add.asc");
  Plan& plan = add.plan;
  plan.scope.max_elements = 4500;
  for (const ContestType type : {ContestType::f32, ContestType::f16, ContestType::i32})
    plan.scope.columns.emplace_back(3, type);
  const auto judge_with = [&](const char* mistake) { return add.judge_with(mistake); };
  EXPECT_TRUE(judge_with("none").faults.empty());
  const Verdict twice = judge_with("two_launches");
  EXPECT_TRUE(twice.faults.empty());
  EXPECT_THAT(twice.warnings, testing::Contains(HasSubstr("2 launches")));

  const auto notes_with = [&](const char* mistake) {
    return judge_with(mistake)
        .faults.at(0)
        .smallest.finding.value_or(tilecast_sim::Finding())
        .notes;
  };
  EXPECT_THAT(notes_with("padded_store"), testing::Contains("the allocation is the output"));
  EXPECT_THAT(judge_with("frees_output").faults.at(0).smallest.message,
              HasSubstr("freed the output"));

  const auto first_fault = [&](const char* mistake) {
    return judge_with(mistake).faults.at(0).smallest;
  };
  EXPECT_THAT(first_fault("cached_total").message, HasSubstr("only after other calls"));
  EXPECT_THAT(first_fault("lost_tail").message, Not(HasSubstr("other calls")));
#ifdef __x86_64__  // Elsewhere a division by zero gives 0.
  EXPECT_THAT(first_fault("zero_tiles").printed,
              testing::ContainsRegex("broken_add.asc:[0-9]+: host code divides"));
  EXPECT_EQ(first_fault("zero_share").cause, "bad-parameter");
#endif

  struct Expectation {
    const char* mistake;
    const char* cause;
    std::int64_t most_elements;
  };
  for (const auto& [mistake, cause, most_elements] :
       std::vector<Expectation>{{"lost_tail", "unwritten", 1},
                                {"no_core_offset", "core-race", 2},
                                {"no_tile_offset", "wrong-value", 2049},
                                {"x1_not_broadcast", "out-of-bounds", 4},
                                {"x2_not_broadcast", "out-of-bounds", 4},
                                {"eight_axes", "wrong-value", 512},
                                {"truncated_f16", "rounding", 16},
                                {"freed_early", "queue-misuse", 1},
                                {"never_freed", "queue-misuse", 2049},
                                {"padded_store", "out-of-bounds", 1},
                                {"huge_tile", "ub-overflow", 1},
                                {"eight_cores", "unwritten", 8},
                                {"clamped", "special-value", 16},
                                {"in_place", "changed-input", 1},
                                {"scalar_store", "cache-line", 2},
                                {"no_i32", "unwritten", 1},
                                {"accumulates", "wrong-value", 1},
                                {"crash", "crash", 1},
                                {"greedy", "memory-limit", 1},
                                {"endless", "time-limit", 1}}) {
    SCOPED_TRACE(mistake);
    if (std::string_view(cause) == "memory-limit") plan.limits.memory_bytes = 128 << 20;
    if (std::string_view(cause) == "time-limit") plan.limits.time = std::chrono::milliseconds(300);
    const Verdict verdict = judge_with(mistake);
    ASSERT_FALSE(verdict.faults.empty());
    const Trial& first = verdict.faults[0].smallest;
    EXPECT_EQ(first.cause, cause) << first.message;
    EXPECT_LE(verdict.faults.size(), 3);
    EXPECT_LE(first.numbers.value_or(Comparison()).count, most_elements);
  }
}

TEST(BrokenKernels, FailOnPathsThatOnlySomeShapesTake) {
  FallibleAdd add("tuned_add.asc");
  add.plan.scope.columns = {Column(3, ContestType::f16)};
  EXPECT_TRUE(add.judge_with("none").faults.empty());
  for (const auto& [mistake, cause] :
       std::vector<std::pair<const char*, const char*>>{{"one_tail_for_all", "unwritten"},
                                                        {"scalar_overwritten", "wrong-value"},
                                                        {"too_many_repeats", "truncated"},
                                                        {"no_batch_offset", "wrong-value"},
                                                        {"whole_rows", "out-of-bounds"},
                                                        {"no_row_offset", "wrong-value"},
                                                        {"equal_counts", "out-of-bounds"},
                                                        {"column_as_row", "wrong-value"}}) {
    const Verdict verdict = add.judge_with(mistake);
    ASSERT_FALSE(verdict.faults.empty()) << mistake;
    EXPECT_EQ(verdict.faults[0].smallest.cause, cause) << mistake;
  }
}

class JudgeCommand : public test::Sandbox {
 protected:
  static bool has_numpy() {
    return shell("\"${TILECAST_PYTHON:-python3}\" -c 'import numpy'").status == 0;
  }
};

TEST_F(JudgeCommand, PassesWhatExportWrites) {
  for (const Operator& op : operators()) {
    const std::string name = op.signature.name;
    const Outcome outcome = shell("tilecast export " + name + " -o k.asc && tilecast judge k.asc " +
                                  "--dtypes all --max-elements 5000 --op " + name);
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("PASSED"));
    EXPECT_THAT(outcome.out, Not(HasSubstr("warning:")));  // Such as a banned word.
  }
  test::write_file("main.asc", R"(#include <cstdint>
#include "acl/acl.h"
#define TENSOR_GROUP_INFO_DEFINED
struct TensorInfo { const int64_t* shape; int64_t numDims; int32_t dtype; };
struct TensorGroupInfo { const TensorInfo* tensors; int64_t numTensors; };
#include "k.asc"
)");
  const Outcome old = shell("tilecast cc -std=c++14 -O0 -c main.asc -o main.o");
  EXPECT_EQ(old.status, 0) << old.err;
}

TEST_F(JudgeCommand, ReportsACompileErrorAndBannedWords) {
  test::write_file("算子 a.asc", "\xEF\xBB\xBF// \xBC\xD3\xB7\xA8 printf\r\n#error no <luck>\r\n");
  const Outcome outcome = shell("tilecast judge '算子 a.asc' --op add --json --junit r.xml");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr(R"("cause": "compile-error")"));
  EXPECT_THAT(outcome.out,
              HasSubstr("算子 a.asc:1: CANNJudge is reported to ban the word 'printf'"));
  EXPECT_THAT(test::read_file("r.xml"), HasSubstr("no &#60;luck&#62;"));
}

TEST_F(JudgeCommand, GivesNoVerdictOnWhatIsNotSimulated) {
  test::write_file("k.asc", "#include <mine.h>\n");
  test::write_file("mine.h", "#if MODELS\n#include <acl/acl_mdl.h>\n#endif\n");
  const Outcome outcome = shell("tilecast judge k.asc --op add -I . -D MODELS");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr("mine.h:2: error: 'acl/acl_mdl.h' is a header of CANN"));
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1);
}

TEST_F(JudgeCommand, SaysWhatRunKernelMustTake) {
  test::write_file("k.asc", "void run_kernel() {}\n");
  EXPECT_THAT(shell("tilecast judge k.asc --op addr").out,
              HasSubstr("each of 4 tensors, then int64_t cores, aclrtStream, float, float\n"));
}

TEST_F(JudgeCommand, LeavesNothingBehindWhenInterrupted) {
  // The compiler waits for a writer that never comes.
  test::write_file("k.asc", "#include \"pipe\"\n");
  const Outcome outcome = shell(
      "mkfifo pipe; mkdir tmp; TMPDIR=$PWD/tmp tilecast judge k.asc --op add & "
      "for i in $(seq 500); do find tmp | grep -q tilecast-cc && break; sleep 0.02; done; "
      "kill $!; wait $!; echo $?; ls tmp");
  EXPECT_EQ(outcome.out, "143\n");
}

TEST_F(JudgeCommand, RefusesBadUsage) {
  for (const auto& [arguments, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "either --op"},
           {"--op add", "cannot read 'k.asc'"},
           {"--op add --dtypes f8", "unknown dtype 'f8'"},
           {"--op add --dtypes f32,,f16", "unknown dtype ''"},
           {"--op 'a + b' --dtypes f32,", "unknown type"},
           {"--op add --case 'f32:3 f32:4'", "do not fit"},
           {"--op add --case f32:3", "has 2 inputs"},
           {"--problem p.py", "cannot read 'p.py'"}}) {
    const Outcome outcome = shell("tilecast judge k.asc " + arguments);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST_F(JudgeCommand, TakesProblemsFromPython) {
  if (!has_numpy()) GTEST_SKIP() << "no Python with NumPy";
  const std::string examples = SOURCE_DIR "/examples/judge/";
  const Outcome outcome = shell("tilecast judge '" + examples + "leaky_relu.asc' --problem '" +
                                examples + "leaky_relu.py'");
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;

  const auto rows = python_problem(examples + "row_sum.py");
  std::vector<Array> inputs = {Array(ContestType::f32, {2, 3})};
  for (std::int64_t i = 0; i < 6; ++i) inputs[0].set(i, static_cast<double>(i));
  const Array sums = rows->reference(rows->columns[0], inputs, {}).at(0);
  EXPECT_EQ(sums.shape(), Shape{2});
  EXPECT_EQ(sums.real(1), 12);

  test::write_file("p.py", "inputs = {'x': '...'}\n1 / 0\n");
  EXPECT_THAT(shell("tilecast judge k.asc --problem p.py").err, HasSubstr("line 2: ZeroDivision"));
}

TEST_F(JudgeCommand, GivesStringsAndListsToAProjectThatWorksInPlace) {
  if (!has_numpy()) GTEST_SKIP() << "no Python with NumPy";
  test::write_file("p.py", R"(inputs = {"x": "m 8"}
dtypes = ["i32"]
attributes = {"mode": ["set", "add"], "amounts": [[5, -7], [1, 2]], "places": [[0, 3], [7, 2]]}
def reference(x, mode, amounts, places):
    x[0, places] = amounts if mode == "set" else x[0, places] + amounts
    return x
)");
  const std::string mark = SOURCE_DIR "/tests/tools/judge/mark";
  const std::string judge = "TILECAST_CACHE=cache tilecast judge --problem p.py '" + mark;
  for (const char* flags : {"' --max-elements 200", "' --case 'i32:1x8' -DNAMED_OUTPUT"}) {
    const Outcome outcome = shell(judge + flags);
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  }
  EXPECT_THAT(shell(judge + "' --case 'i32:2x8 mode=other places=[4,5]'").out,
              testing::AllOf(HasSubstr("wrong-value"), HasSubstr("mode=other amounts=[5,-7]")));
  EXPECT_THAT(shell(judge + "' --case 'i32:2x8 places=4'").err, HasSubstr("not a list"));
}

TEST_F(JudgeCommand, TakesRangesAndTolerancesFromPython) {
  if (!has_numpy()) GTEST_SKIP() << "no Python with NumPy";
  const auto problem_with = [](const std::string& lines) {
    test::write_file("p.py",
                     "inputs = {'x': '...', 'i': '...'}\ndtypes = [('f32', 'i32', 'f32')]\n"
                     "reference = lambda x, i: x\n" +
                         lines);
    return python_problem("p.py");
  };
  const auto problem =
      problem_with("ranges = {'x': (5, 6), 'i': (-1, 2)}\ntolerances = {'f32': (0, 0.5, 9)}");
  EXPECT_EQ(problem->tolerance_of(ContestType::f32).relative, 0.5);
  EXPECT_EQ(problem->tolerance_of(ContestType::f16).most_error, 0.1);
  std::set<std::string> integers;
  for (const Recipe& recipe : choose_cases(*problem, {problem->columns, true, 10, 2000})) {
    EXPECT_NE(recipe.values, Values::special);
    const std::vector<Array> inputs = make_inputs(*problem, recipe, 0);
    for (std::int64_t i = 0; i < inputs[0].count(); ++i) {
      ASSERT_NEAR(inputs[0].real(i), 5.5, 0.5);
      integers.insert(inputs[1].text(i));
    }
  }
  EXPECT_THAT(integers, testing::UnorderedElementsAre("-1", "0", "1"));

  for (const auto& [lines, message] : std::vector<std::pair<std::string, std::string>>{
           {"ranges = {'y': (0, 1)}", "'y', which is not an input"},
           {"ranges = {'x': (1, 1)}", "low below high"},
           {"attributes = {'mode': ['a b']}", "must be words"},
           {"attributes = {'axes': [['a']]}", "must hold only ints or floats"},
           {"tolerances = {'i32': (1, 0, 1)}", "must be for f32"},
           {"tolerances = {'f32': 1e-3}", "(atol, rtol, limit)"}}) {
    const auto load = [&, text = lines] { problem_with(text); };
    EXPECT_THAT(load, testing::ThrowsMessage<ValueError>(HasSubstr(message)));
  }
}

}  // namespace
}  // namespace tilecast::judge
