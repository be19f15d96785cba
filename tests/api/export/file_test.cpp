// What `tilecast export -o` writes.
#include <gmock/gmock.h>

#include <random>

#include "api/export/banned_words.h"
#include "support/sandbox.h"

namespace tilecast {
namespace {

using namespace test;
using testing::HasSubstr;
using testing::Not;

class ExportedFile : public Sandbox {
 protected:
  static std::string exported(const std::string& arguments) {
    const Outcome outcome = shell("tilecast export " + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return read_file("kernel.asc");
  }

  static void expect_refusal(const std::string& arguments, const std::string& message) {
    const Outcome outcome = shell("tilecast export " + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_EQ(files().count("kernel.asc"), 0U);
  }
};

TEST_F(ExportedFile, PassesTheJudgeWhateverItsInputsAreCalled) {
  // Keywords, macros, names of our own, and a word that CANNJudge bans.
  const std::string call =
      "'new, stream, NULL, tile, asm, out0, _, si: t = new * sigmoid(stream) + NULL; "
      "where(tile, t, asm) * (si + 1), i8(out0) + _' "
      "--dtypes f32+f16+f32+bool+bf16+f32+i8+number";
  exported(call);
  const Outcome judged = shell(
      "tilecast judge kernel.asc -D TILECAST_SIM_NO_AUTO_SYNC --strict --max-elements 2000 --op " +
      call);
  EXPECT_EQ(judged.status, 0) << judged.out << judged.err;
}

TEST_F(ExportedFile, MakesTheSameCallsAsTheBackEnd) {
  write_file("a.npy", npy_file("<f2", "(70, 1)", bytes(std::vector<std::uint16_t>(70))));
  write_file("b.npy", npy_file("<f4", "(70, 45)", bytes(std::vector<float>(3150))));
  const auto counts_of = [](const std::string& arguments) {
    return shell("tilecast profile --json " + arguments +
                 " | grep -oE '\"(vector_instructions|vector_repeats|dma_calls)\": *[0-9]+'")
        .out;
  };
  const std::string formula = "'a, b: where(a > b, tanh(a) * b, b + 1)'";
  const std::string counts = counts_of(formula + " f16:70x1 f32:70x45");
  EXPECT_THAT(counts, HasSubstr("vector_repeats"));
  EXPECT_EQ(counts_of("-- tilecast run " + formula + " a.npy b.npy --backend sim -o y.npy"),
            counts);
}

TEST_F(ExportedFile, GivesTheSameBitsAsTheBackEnd) {
  std::mt19937 random(1);
  std::vector<std::uint16_t> a(70);  // Any bits, so subnormal and huge numbers too.
  std::vector<float> b(3150);
  for (std::uint16_t& bits : a) bits = static_cast<std::uint16_t>(random());
  for (float& value : b) value = std::normal_distribution<float>(0, 3)(random);
  write_file("a.npy", npy_file("<f2", "(70, 1)", bytes(a)));
  write_file("b.npy", npy_file("<f4", "(70, 45)", bytes(b)));
  const std::string formula = "'a, b: where(a > b, tanh(a) * erf(b), sigmoid(b) / a)'";
  exported(formula + " --dtypes f16+f32");
  const Outcome outcome = shell("tilecast cc -I . '" CALLER
                                "' -o caller && ./caller >exported && "
                                "tilecast run " +
                                formula + " a.npy b.npy --backend sim -o y.npy");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::string result = read_file("exported");
  ASSERT_EQ(result.size(), bytes(b).size());
  EXPECT_TRUE(read_file("y.npy").ends_with(result));
}

TEST_F(ExportedFile, HasTheFormulaFirstAndOnlyWhatItNeeds) {
  const std::string text = exported("'exp(a) - b' --dtypes f32 --chip 910B4");
  EXPECT_TRUE(text.starts_with("// a, b: exp(a) - b\n"));
  EXPECT_LT(text.find("AscendC::Exp("), text.find("struct Tiling"));
  EXPECT_THAT(text, Not(HasSubstr("compute_f16")));
  EXPECT_THAT(text, Not(HasSubstr("words.h")));
  EXPECT_THAT(text, Not(HasSubstr("meanings")));
}

TEST_F(ExportedFile, HasNoWordThatCannJudgeBans) {
  exported("'cout + write, f16(s // 3) * x' --dtypes i64+i64+number+f16");
  for (const std::string word : kBannedWords) {
    EXPECT_EQ(shell("grep -w " + word + " kernel.asc").out, "");
  }
}

TEST_F(ExportedFile, TypesWithTheSameCallsShareAFunction) {
  const std::string text = exported("where --dtypes i16,f16");
  EXPECT_THAT(text, HasSubstr("{kF16, kBOOL, kF16, kF16}, compute_bool_i16_i16_recipe"));
  EXPECT_THAT(text, HasSubstr("{kU16, kU8, kU16, kU16}, compute_bool_i16_i16_recipe"));
}

TEST_F(ExportedFile, SaysWhyItAborts) {
  exported("addr --dtypes i32");
  write_file("main.asc", R"(#include "kernel.asc"
int main(int, char** argv) {
  aclInit(nullptr);
  aclrtSetDevice(0);
  const char fault = argv[1][0];
  const int64_t matrix[] = {2, 3}, size[] = {fault == 's' ? 4 : 2, 3};
  const TensorInfo infos[] = {{matrix, 2, fault == 't' ? 0 : 5}, {size, 1, 5}, {size + 1, 1, 5}};
  run_kernel(nullptr, {infos, 1}, nullptr, {infos + 1, 1}, nullptr, {infos + 2, 1}, nullptr,
             {infos, 1}, 8, nullptr, 1, fault == 'f' ? 0.5F : 1);
})");
  const Outcome built = shell("tilecast cc -std=c++14 -O0 main.asc -o main");
  ASSERT_EQ(built.status, 0) << built.err;
  const std::pair<std::string, std::string> faults[] = {{"type", "not exported for these types"},
                                                        {"shape", "does not broadcast"},
                                                        {"factor", "alpha must be a whole number"}};
  for (const auto& [fault, message] : faults) {
    const Outcome outcome = shell("ulimit -c 0; ./main " + fault);
    EXPECT_NE(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST_F(ExportedFile, RefusesWhatItCannotWrite) {
  expect_refusal("'a + b' --dtypes f32,f8", "unknown type 'f8'");
  expect_refusal("'a + b' --dtypes f32+f32+f32", "has 3 types, for 2 inputs (a, b)");
  expect_refusal("'a + b' --dtypes f32,f32+number", "`number` for the same inputs");
  expect_refusal("'a + b' --dtypes number", "a tensor");
  expect_refusal("'a + b' --dtypes f64", "f64");
  expect_refusal("'a // b' --dtypes i32", "an exported kernel cannot");
  expect_refusal("'a, a + 1, a + 2, a + 3, a + 4'", "at most 4 outputs");
  expect_refusal("add --dtypes f32+number", "only a formula");
  expect_refusal("where --dtypes f32+f32+f32", "cond must be bool or u8");
  expect_refusal("add --chip 310B4", "cannot export for the chip '310B4'");
  expect_refusal("add --chip 911", "unknown chip '911'");
}

}  // namespace
}  // namespace tilecast
