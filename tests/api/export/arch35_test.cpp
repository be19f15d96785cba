// Our kernels for Ascend 950.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/sandbox.h"

namespace tilecast {
namespace {

using namespace test;
using testing::HasSubstr;

using ExportFor950 = Sandbox;

TEST_F(ExportFor950, AFormulaOfEveryWidthPassesTheJudgeWithoutAutoSync) {
  const std::string call =
      "'tile, i, all, h0, left, s: where(tile, log(abs(all)) / i, s), bf16(all) * bf16(i), "
      "h0 * i8(left) + 3, left - h0' --dtypes bool+f16+f32+i8+i64+number --chip 950";
  ASSERT_EQ(shell("tilecast export " + call).status, 0);
  const Outcome judged = shell(
      "tilecast judge kernel.asc -D TILECAST_SIM_NO_AUTO_SYNC --strict --max-elements 3000 --op " +
      call);
  EXPECT_EQ(judged.status, 0) << judged.out << judged.err;
}

// Seeds of each width, rows of several blocks, and a row of one block. The last tile is shorter.
TEST_F(ExportFor950, RowsOfWholeBlocksAreExpanded) {
  const std::string call = "'a + b + c, d + e + f' --dtypes i8+i8+i8+f16+f32+f32 --chip 950";
  ASSERT_EQ(shell("tilecast export " + call).status, 0);
  const Outcome judged = shell(
      "tilecast judge kernel.asc --no-device-rules --strict --case 'i8:113x9x5x1 i8:113x1x5x32 "
      "i8:113x9x1x32 f16:113x1x5x1 f32:113x9x1x1 f32:113x9x1x32 cores=1' --op " +
      call);
  EXPECT_EQ(judged.status, 0) << judged.out << judged.err;
}

TEST_F(ExportFor950, AProjectHasAKernelInRegisters) {
  ASSERT_EQ(shell("tilecast export addr --project op --dtypes i8").status, 0);
  EXPECT_THAT(read_file("op/op_kernel/arch35/tilecast_addr.h"), HasSubstr("Reg::Mul("));
  const Outcome judged = shell(
      "TILECAST_CACHE=$PWD/cache tilecast judge op --chip 950 --strict --max-elements 3000 "
      "--op addr --dtypes i8");
  EXPECT_EQ(judged.status, 0) << judged.out << judged.err;
}

TEST_F(ExportFor950, NoKindOfBroadcastIsFarFromTheRoofline) {
  for (const std::string operands :
       {"f32:700001x3 f32:700001x1", "f32:2048x1 f32:1027", "f32:1024x100x20 f32:1024x1x20",
        "f32:24576x1x8 f32:24576x16x1"}) {
    const Outcome outcome = shell("tilecast profile --json --chip 950 add " + operands);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const auto report = nlohmann::json::parse(outcome.out);
    EXPECT_GT(report["roofline_share"].get<double>(), 0.6) << operands;
  }
  const Outcome strided = shell("tilecast profile --chip 950 add f32:8x8 f32:8x8:T");
  EXPECT_EQ(strided.status, 2);
  EXPECT_THAT(strided.err, HasSubstr("only dense tensors"));
}

TEST_F(ExportFor950, TheBackEndPointsToTheExport) {
  write_file("a.npy", npy_file("<f4", "(4,)", bytes(std::vector<float>(4))));
  const Outcome outcome =
      shell("TILECAST_SIM_CHIP=950 tilecast run add a.npy a.npy --backend sim -o y.npy");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("`--chip 950`"));
}

}  // namespace
}  // namespace tilecast
