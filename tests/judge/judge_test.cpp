#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "../cli/sandbox.h"
#include "api/operators.h"
#include "judge/kernel_file.h"
#include "judge/verdict.h"

namespace tilecast::judge {
namespace {

using cli::Outcome;
using testing::HasSubstr;
using testing::Not;

Array filled(ContestType type, std::int64_t count, double value) {
  Array array(type, {count});
  for (std::int64_t i = 0; i < count; ++i) array.set(i, value);
  return array;
}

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
  const auto problem = operator_problem("add");
  KernelFile kernel(SOURCE_DIR "/tests/judge/broken_add.asc", *problem, TOOLKIT);
  ASSERT_FALSE(kernel.compilation().failure) << kernel.compilation().printed;
  Plan plan;
  plan.scope.max_elements = 5000;
  plan.show_progress = [](const std::string&) {};
  for (const Column& column : problem->columns) {
    if (std::ranges::count(problem->usual_types, column[0]) > 0)
      plan.scope.columns.push_back(column);
  }
  const auto judge_with = [&](const char* mistake) {
    kernel.restart();
    setenv("MISTAKE", mistake, 1);
    return reach_verdict(*problem, kernel, plan);
  };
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
  unsetenv("MISTAKE");
}

class JudgeCommand : public cli::Sandbox {};

TEST_F(JudgeCommand, PassesWhatExportWrites) {
  for (const Operator& op : operators()) {
    const std::string name = op.signature.name;
    const Outcome outcome = shell("tilecast export " + name + " -o k.asc && tilecast judge k.asc " +
                                  "--dtypes all --max-elements 5000 --op " + name);
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("PASSED"));
    EXPECT_THAT(outcome.out, Not(HasSubstr("warning:")));  // Such as a banned word.
  }
  cli::write_file("main.asc", R"(#include <cstdint>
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
  cli::write_file("算子 a.asc", "\xEF\xBB\xBF// \xBC\xD3\xB7\xA8 printf\r\n#error no <luck>\r\n");
  const Outcome outcome = shell("tilecast judge '算子 a.asc' --op add --json --junit r.xml");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr(R"("cause": "compile-error")"));
  EXPECT_THAT(outcome.out,
              HasSubstr("算子 a.asc:1: CANNJudge is reported to ban the word 'printf'"));
  EXPECT_THAT(cli::read_file("r.xml"), HasSubstr("no &#60;luck&#62;"));
}

TEST_F(JudgeCommand, SaysWhatRunKernelMustTake) {
  cli::write_file("k.asc", "void run_kernel() {}\n");
  EXPECT_THAT(shell("tilecast judge k.asc --op addr").out,
              HasSubstr("each of 4 tensors, then int64_t cores, aclrtStream, float, float\n"));
}

TEST_F(JudgeCommand, LeavesNothingBehindWhenInterrupted) {
  // The compiler waits for a writer that never comes.
  cli::write_file("k.asc", "#include \"pipe\"\n");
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
           {"--op add --case 'f32:3 f32:4'", "do not fit"},
           {"--op add --case f32:3", "has 2 inputs"},
           {"--problem p.py", "cannot read 'p.py'"}}) {
    const Outcome outcome = shell("tilecast judge k.asc " + arguments);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST_F(JudgeCommand, TakesProblemsFromPython) {
  if (shell("\"${TILECAST_PYTHON:-python3}\" -c 'import numpy'").status != 0) {
    GTEST_SKIP() << "no Python with NumPy";
  }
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

  cli::write_file("p.py", "inputs = {'x': '...'}\n1 / 0\n");
  EXPECT_THAT(shell("tilecast judge k.asc --problem p.py").err, HasSubstr("line 2: ZeroDivision"));
}

}  // namespace
}  // namespace tilecast::judge
