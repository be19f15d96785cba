// Runs the program as a user does.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "api/operators.h"
#include "support/sandbox.h"

namespace tilecast::test {
namespace {

using testing::HasSubstr;

std::string f32(const std::string& shape, const std::vector<float>& values) {
  return npy_file("<f4", shape, bytes(values));
}

class Program : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    write_file("a.npy", a_);
    write_file("b.npy", f32("(3,)", {10, 20, 30}));
  }

  /// The standard output of a command that must succeed.
  static std::string output_of(const std::string& command) {
    const Outcome outcome = shell(command);
    EXPECT_EQ(outcome.status, 0) << command;
    EXPECT_EQ(outcome.err, "") << command;
    return outcome.out;
  }

  static std::string result_of(const std::string& call, const std::string& output = "y.npy") {
    EXPECT_EQ(output_of("tilecast run " + call + " -o " + output), "");
    return read_file(output);
  }

  static void expect_refusal(const std::string& command, const std::string& message) {
    SCOPED_TRACE(command);
    write_file("y.npy", "old");
    const auto before = files();
    const Outcome outcome = shell(command);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_EQ(std::count(outcome.err.begin(), outcome.err.end(), '\n'), 1) << outcome.err;
    EXPECT_EQ(read_file("y.npy"), "old");
    EXPECT_EQ(files(), before);
  }

  const std::string a_ = f32("(2, 3)", {1, 2, 3, 4, 5, 6});
  const std::string sum_ = f32("(2, 3)", {11, 22, 33, 14, 25, 36});
};

TEST_F(Program, RunsEachOperator) {
  write_file("c.npy", npy_file("|b1", "(2, 1)", {1, 0}));
  write_file("v.npy", f32("(2,)", {1, -1}));
  EXPECT_EQ(result_of("add a.npy b.npy"), sum_);
  EXPECT_EQ(result_of("where c.npy a.npy b.npy"), f32("(2, 3)", {1, 2, 3, 10, 20, 30}));
  EXPECT_EQ(result_of("fused_mul_add_add a.npy 2 b.npy 1"),
            f32("(2, 3)", {13, 25, 37, 19, 31, 43}));
  EXPECT_EQ(result_of("addr a.npy v.npy b.npy --alpha -2 --beta=3"),
            f32("(2, 3)", {-17, -34, -51, 32, 55, 78}));
}

TEST_F(Program, RunsAFormula) {
  EXPECT_EQ(result_of("'b - a * k' b.npy a.npy 2"), f32("(2, 3)", {8, 16, 24, 2, 10, 18}));
  EXPECT_EQ(result_of("'-x / 2' b.npy"), f32("(3,)", {-5, -10, -15}));
  EXPECT_THAT(output_of("tilecast explain 'x * k, x > 0' u8:2x3x4:P021:+ 1.5"),
              testing::AllOf(HasSubstr("strides [12, 1, 3]"), HasSubstr("out[1] bool")));
}

TEST_F(Program, WritesEachOutputOfAFormula) {
  EXPECT_EQ(output_of("tilecast run 'a + b, a > 3' -o a.npy a.npy -o m.bin b.npy"), "");
  EXPECT_EQ(read_file("a.npy"), sum_);
  EXPECT_EQ(read_file("m.bin"), bytes<std::uint8_t>({0, 0, 0, 1, 1, 1}));
}

TEST_F(Program, ReplacesNoFileIfAnyOutputFails) {
  const std::string command = "tilecast run 'a + 1, a * 2' a.npy -o y.npy";
  expect_refusal(command, "has 2 outputs, but -o names 1 file");
  expect_refusal(command + " -o ./y.npy", "two outputs");
  expect_refusal(command + " -o absent/z.npy", "absent/z.npy");
  expect_refusal(command + " -o /dev/full", "cannot write");
}

TEST_F(Program, RefusesBadFormulas) {
  expect_refusal("tilecast run 'a * sigmod(a)' a.npy -o y.npy", "did you mean 'sigmoid'");
  expect_refusal("tilecast run 'a * b' a.npy -o y.npy", "2 operands (a b), not 1");
  expect_refusal("tilecast run 'a * 2' a.npy --alpha 2 -o y.npy", "takes no --alpha");
  expect_refusal("tilecast run 'a << 2' a.npy -o y.npy", "does not take f32");
  expect_refusal("tilecast run 'f64(a) * 2' a.npy --backend sim -o y.npy", "backend sim cannot");
  expect_refusal("tilecast run wher 1 2 3 -o y.npy", "did you mean 'where'");
  expect_refusal("tilecast explain fused-mul-add-add 1 2 3 4", "did you mean 'fused_mul_add_add'");
}

TEST_F(Program, TakesPlainNumbers) {
  EXPECT_EQ(result_of("add -3 1"), npy_file("<i8", "()", bytes<std::int64_t>({-2})));
  EXPECT_EQ(result_of("add b.npy -.5 --alpha -.5"), f32("(3,)", {10.25, 20.25, 30.25}));
  EXPECT_EQ(result_of("where false 0 -inf"), f32("()", {-HUGE_VALF}));
}

TEST_F(Program, ReadsEveryLayout) {
  write_file("fortran.npy", npy_file("<f4", "(2, 3)", bytes<float>({1, 4, 2, 5, 3, 6}), true));
  write_file("odd.npy", npy_file("<f4", "(2, 3)", bytes<float>({1, 2, 3, 4, 5, 6}), false, 81));
  write_file("0d.npy", f32("()", {5}));
  write_file("empty.npy", f32("(0, 3)", {}));
  EXPECT_EQ(result_of("add fortran.npy b.npy"), sum_);
  EXPECT_EQ(result_of("add odd.npy b.npy"), sum_);
  EXPECT_EQ(result_of("add 0d.npy 0d.npy"), f32("()", {10}));
  EXPECT_EQ(result_of("add empty.npy b.npy"), f32("(0, 3)", {}));
  EXPECT_EQ(result_of("add empty.npy b.npy", "y.bin"), "");
}

TEST_F(Program, SwapsBytesOfEveryWidth) {
  write_file("2.npy", npy_file(">i2", "(4,)", "abcdefgh"));
  write_file("4.npy", npy_file(">i4", "(2,)", "abcdefgh"));
  write_file("8.npy", npy_file(">i8", "(1,)", "abcdefgh"));
  EXPECT_EQ(result_of("add 2.npy 0"), npy_file("<i2", "(4,)", "badcfehg"));
  EXPECT_EQ(result_of("add 4.npy 0"), npy_file("<i4", "(2,)", "dcbahgfe"));
  EXPECT_EQ(result_of("add 8.npy 0"), npy_file("<i8", "(1,)", "hgfedcba"));
}

TEST_F(Program, ExchangesRawData) {
  write_file("x.bin", bytes<float>({1, 4, 2, 5, 3, 6}));
  write_file("12:30:00", a_);
  EXPECT_EQ(result_of("add x.bin:f32:6 1", "y.bin"), bytes<float>({2, 5, 3, 6, 4, 7}));
  EXPECT_EQ(result_of("add x.bin:f32:2x3:T b.npy"), sum_);
  EXPECT_EQ(result_of("add x.bin:f32:2x3:P10 b.npy"), sum_);
  EXPECT_EQ(result_of("add 12:30:00 b.npy"), sum_);
}

TEST_F(Program, MayReplaceAnInput) { EXPECT_EQ(result_of("add a.npy b.npy", "a.npy"), sum_); }

TEST_F(Program, ReadsALongPipeNamedTwice) {
  std::vector<float> values(100'000);
  std::iota(values.begin(), values.end(), 0.0F);
  write_file("x.npy", f32("(100000,)", values));
  for (float& value : values) value *= 2;
  EXPECT_TRUE(output_of("cat x.npy | tilecast run add - - -o - | cat") == f32("(100000,)", values));
}

TEST_F(Program, WritesToStreamsWithoutReplacingThem) {
  EXPECT_EQ(output_of("printf log; tilecast run add a.npy b.npy -o /dev/stdout"), "log" + sum_);
  EXPECT_EQ(output_of("mkfifo p; timeout 60 cat p & tilecast run add a.npy b.npy -o p; wait"),
            sum_);
  EXPECT_TRUE(std::filesystem::is_fifo("p"));
}

TEST_F(Program, RefusesBadInputs) {
  write_file("cut.npy", a_.substr(0, a_.size() - 1));
  write_file("long.npy", a_ + "!");
  write_file("liar.npy", f32("(1000000, 1000000)", {1}));
  write_file("object.npy", npy_file("|O", "(1,)", "pickle"));
  write_file("two.npy", f32("(2,)", {1, 2}));
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"cut.npy", "cut.npy: truncated"},
      {"long.npy", "the file has more"},
      {"liar.npy", "4000000000000 bytes"},
      {"object.npy", "object arrays"},
      {"two.npy", "[2]"},
      {"absent.npy", "absent.npy: cannot open"},
      {"'new\nline'", "new?line"},
      {".", "directory"},
      {"/dev/zero", "not a .npy file"},
      {"/dev/zero:f32:3", "the file has more"},
      {"b.npy:f33:3", "unknown dtype 'f33'"}};
  for (const auto& [operand, message] : cases) {
    expect_refusal("tilecast run add a.npy " + operand + " -o y.npy", message);
  }
  expect_refusal("cat liar.npy | tilecast run add - 1 -o y.npy", "truncated");
}

TEST_F(Program, RefusesBadUsage) {
  expect_refusal("tilecast walk", "unknown command 'walk'");
  expect_refusal("tilecast run add 1 2", "--output");
  expect_refusal("tilecast run sub 1 2 -o y.npy", "unknown operator 'sub'");
  expect_refusal("tilecast run add 1 -o y.npy", "2 operands (x1 x2), not 1");
  expect_refusal("tilecast run add 1 2 --beta 2 -o y.npy", "add takes no --beta");
  expect_refusal("tilecast run add 1 2 --alpha two -o y.npy", "must be a number");
  expect_refusal("tilecast run add 1 2 --backend gpu -o y.npy", "gpu");
  expect_refusal("tilecast explain add f32:2 f32:3", "[3]");
  EXPECT_EQ(shell("tilecast").status, 2);
}

TEST_F(Program, RefusesOutputsThatCannotBeWritten) {
  write_file("x.bin", std::string(1 << 20, 'x'));
  expect_refusal("ulimit -f 64; tilecast run add x.bin:u8:1048576 1 -o y.npy", "cannot reserve");
  expect_refusal("tilecast run add 1 2 -o absent/y.npy", "absent/y.npy");
  expect_refusal("tilecast run add 1 2 -o .", "directory");
  expect_refusal("tilecast run add 1 2 -o - >/dev/full", "cannot write");
  expect_refusal("tilecast explain add f32:2 1 >/dev/full", "cannot write");
}

TEST_F(Program, ExplainsACallTooLargeToRun) {
  EXPECT_THAT(output_of("tilecast explain add f16:1000000000000x3 f16:3"),
              HasSubstr("1000000000000"));
}

TEST_F(Program, HelpListsEveryOperator) {
  for (const std::string command : {"", "run", "explain", "bench"}) {
    const std::string help = output_of("tilecast " + command + " --help");
    for (const Operator& op : operators()) EXPECT_THAT(help, HasSubstr(op.signature.name));
  }
  EXPECT_THAT(output_of("tilecast --version"), testing::MatchesRegex("tilecast [0-9.]+\n"));
}

}  // namespace
}  // namespace tilecast::test
