// What `tilecast export --project` writes. The host code of addr's project is linked in.
#include <gmock/gmock.h>

#include "sim/host/opdef/operator.h"
#include "support/sandbox.h"

namespace tilecast {
namespace {

using namespace test;

namespace opdef = tilecast_sim::opdef;
using testing::ElementsAre;
using testing::HasSubstr;
using Sizes = std::vector<std::int64_t>;

constexpr opdef::Dtype kFloat = 0;
constexpr opdef::Dtype kInt32 = 3;

opdef::Operator addr() { return opdef::describe("TilecastAddr"); }

opdef::Call call(const Sizes& input, const Sizes& vec1, const Sizes& vec2, const Sizes& y = {},
                 opdef::Dtype dtype = kFloat) {
  return {{{{input, dtype}}, {{vec1, dtype}}, {{vec2, dtype}}}, {{{y, dtype}}}, {}};
}

TEST(ExportedHost, IsRegisteredForThreeChips) {
  EXPECT_THAT(addr().chips,
              testing::UnorderedElementsAre("ascend910b", "ascend910_93", "ascend950"));
}

TEST(ExportedHost, InfersShapesAndTypes) {
  EXPECT_THAT(infer_shapes(addr(), call({3}, {2}, {3})), ElementsAre(Sizes{2, 3}));
  EXPECT_THAT(infer_shapes(addr(), call({-2}, {-1}, {3})), ElementsAre(Sizes{-1, 3}));
  EXPECT_THAT(infer_shapes(addr(), call({3}, {-2}, {3})), ElementsAre(Sizes{-2}));
  EXPECT_THROW(infer_shapes(addr(), call({4}, {2}, {3})), opdef::Error);
  opdef::Call whole = call({3}, {2}, {3}, {}, kInt32);
  EXPECT_THAT(infer_dtypes(addr(), whole), ElementsAre(kInt32));
  whole.inputs[0][0].dtype = kFloat;
  EXPECT_THROW(infer_dtypes(addr(), whole), opdef::Error);
}

TEST(ExportedHost, KeysTheFormAndRefusesBadCalls) {
  opdef::Call whole = call({3}, {2}, {3}, {2, 3}, kInt32);
  EXPECT_EQ(tile(addr(), whole).key, 0U);
  whole.attributes = {0.0F, 2.0F};
  EXPECT_EQ(tile(addr(), whole).key, 1U);
  whole.attributes = {0.5F};
  EXPECT_THROW(tile(addr(), whole), opdef::Error);
  EXPECT_THROW(tile(addr(), call({1}, {1}, {3}, {2, 3})), opdef::Error);
  EXPECT_EQ(tile(addr(), call({3}, {0}, {3}, {0, 3})).blocks, 1U);
}

using Export = Sandbox;

TEST_F(Export, EachProjectPassesTheJudge) {
  const std::pair<std::string, std::string> trials[] = {
      {"where", "i64"},
      {"addr", "i8"},
      {"'y, tiling, Y, int: where(Y, y * tiling, int), y > 0'", "f16+number+bool+f32"}};
  for (const auto& [op, dtype] : trials) {
    // They share a folder, so each must also remove the last.
    ASSERT_EQ(shell("tilecast export " + op + " --project op --dtypes " + dtype).status, 0);
    const Outcome judged =
        shell("TILECAST_CACHE=$PWD/cache tilecast judge op --strict --max-elements 4096 --op " +
              op + " --dtypes " + dtype);
    EXPECT_EQ(judged.status, 0) << op << "\n" << judged.out << judged.err;
  }
}

// The vendor's npu_op_code_gen puts its COMPILE_OPTIONS after these flags of its own.
TEST_F(Export, HostCodeCompilesAsTheVendorsGeneratorCompilesIt) {
  ASSERT_EQ(shell("tilecast export where --project op").status, 0);
  const Outcome compiled = shell(R"sh(
    options=$(sed -n 's/.*COMPILE_OPTIONS \(.*\))/\1/p' op/op_host/CMakeLists.txt)
    toolkit=$(dirname "$(command -v tilecast)")/../lib/tilecast/cann
    c++ -fsyntax-only -D_GLIBCXX_USE_CXX11_ABI=0 -std=c++11 $options -I"$toolkit/include" op/op_host/*.cpp
  )sh");
  EXPECT_EQ(compiled.status, 0) << compiled.err;
}

TEST_F(Export, AFormulasTypeNameFollowsItsMeaning) {
  const auto name = [](const std::string& arguments) {
    return shell("tilecast export --project op " + arguments + " && head -1 op/README.md").out;
  };
  const std::string plain = name("'a / b'");
  EXPECT_THAT(plain, testing::MatchesRegex("# Tilecast[A-Z][a-z]{7}\n"));
  EXPECT_EQ(name("'(a)/b' --dtypes bf16"), plain);
  EXPECT_NE(name("'a - b'"), plain);
  EXPECT_NE(name("'a / b' --dtypes f32+number"), plain);
}

TEST_F(Export, ReplacesOnlyAnEarlierExport) {
  ASSERT_EQ(shell("mkdir mine && echo keep > mine/CMakeLists.txt").status, 0);
  const Outcome refused = shell("tilecast export add --project mine");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("neither empty nor an earlier export"));
  EXPECT_EQ(shell("ls mine; cat mine/*").out, "CMakeLists.txt\nkeep\n");
  EXPECT_EQ(shell("tilecast export add --project mine/CMakeLists.txt").status, 2);
  EXPECT_EQ(shell("tilecast export add --project new -o kernel.asc").status, 2);

  EXPECT_EQ(shell("tilecast export add --project new --dtypes f64").status, 2);
  EXPECT_EQ(files().count("new"), 0U);

  EXPECT_EQ(
      shell("tilecast export add --project a/b && touch a/b/op_host/tilecast_mine.cpp && "
            "tilecast export 'a / b' --project a/b && "
            "tilecast export mul --project a/b && test -x a/b/build.sh && LC_ALL=C ls a/b/op_host")
          .out,
      "CMakeLists.txt\ntilecast_mine.cpp\ntilecast_mul.cpp\n");
}

}  // namespace
}  // namespace tilecast
