// The vendor's amounts of temporary space, in a kernel and on the host.
#include "sim/support/twins.h"
#include "tiling/tiling_api.h"

namespace tilecast_sim::test {
namespace {

using namespace AscendC;
using Sizes = std::pair<uint32_t, uint32_t>;

constexpr uint32_t kWide[] = {6, 300}, kSingleRow[] = {1, 256}, kNarrow[] = {5, 24};
constexpr uint32_t kColumn[] = {16, 1}, kRow[] = {1, 24}, kWhole[] = {16, 24};

/// The call must work with `least` bytes and be an error with a block less. It passes on its site.
template <class Call>
void expect_least(uint32_t least, const Call& call) {
  expect_error(Check::bad_parameter, {}, [&](bool mended) {
    const auto src = ub_at(0, 16384);
    Duplicate(src, 0.5F, 16384);
    const auto scratch = ub_at<uint8_t>(96 << 10, mended ? least : least - 32);
    blame_next();
    call(ub_at(64 << 10, 4096), src, scratch, Site::here());
  });
}

TEST(Scratch, ReductionsByPattern) {
  using namespace Pattern::Reduce;
  expect_least(6 * 1024, [](auto dst, auto src, auto scratch, Site site) {
    ReduceSum<float, AR>(dst, src, scratch, kWide, true, site);
  });
  expect_least(512, [](auto dst, auto src, auto scratch, Site site) {
    ReduceSum<float, AR>(dst, src, scratch, kSingleRow, true, site);
  });
  expect_least(5 * 32, [](auto dst, auto src, auto scratch, Site site) {
    ReduceMax<float, AR>(dst, src, scratch, kNarrow, true, site);
  });
  expect_least(4 * 1216, [](auto dst, auto src, auto scratch, Site site) {
    ReduceMin<float, RA>(dst, src, scratch, kWide, true, site);
  });
}

TEST(Scratch, BroadcastAndMaths) {
  expect_least(256, [](auto dst, auto src, auto scratch, Site site) {
    Broadcast<float, 2, 1>(dst, src, kWhole, kColumn, scratch, site);
  });
  expect_least(32, [](auto dst, auto src, auto scratch, Site site) {
    Broadcast<float, 2, 0>(dst, src, kWhole, kRow, scratch, site);
  });
  expect_least(
      384, [](auto dst, auto src, auto scratch, Site site) { Erf(dst, src, scratch, 1000, site); });
}

TEST(Scratch, ARoutineStaysWithinItsTensorAndATailNeedsNoMoreWork) {
  const auto findings = run([] {
    const auto all = ub_at(0, 4096);
    Duplicate(all, 0.0F, 4096);
    auto scratch = all.ReinterpretCast<uint8_t>();
    scratch.SetSize(256);
    Tanh(all[1024], all[64], scratch, 512);
    ReduceMax(all[2048], all[64], ub_at(32768, 8), 257);
    EXPECT_EQ(all.GetValue(2048), 0);
  });
  EXPECT_THAT(findings, testing::IsEmpty());
}

/// The most and the least.
template <class Function, class... Arguments>
Sizes sizes(Function function, const Arguments&... arguments) {
  Sizes result;
  function(arguments..., result.first, result.second);
  return result;
}

TEST(Scratch, TheHostGetsTheVendorsAmounts) {
  const ge::Shape matrix({6, 300});
  const auto by_pattern = [&](auto function, ReducePattern pattern, bool reuses) {
    return sizes(function, matrix, ge::DT_FLOAT, pattern, true, reuses).first;
  };
  EXPECT_EQ(by_pattern(GetReduceSumMaxMinTmpSize, ReducePattern::AR, false), 6144U);
  EXPECT_EQ(by_pattern(GetReduceSumMaxMinTmpSize, ReducePattern::AR, true), 0U);
  EXPECT_EQ(by_pattern(GetReduceMaxMaxMinTmpSize, ReducePattern::AR, false), 1536U);
  EXPECT_EQ(by_pattern(GetReduceMinMaxMinTmpSize, ReducePattern::RA, false), 4864U);
  EXPECT_EQ(sizes(GetSinMaxMinTmpSize, matrix, 4U, true), Sizes(14400, 512));
  EXPECT_EQ(sizes(GetExpMaxMinTmpSize, matrix, 2U, false), Sizes(28800, 1024));
  EXPECT_EQ(sizes(GetClampMaxMinTmpSize, matrix, 4U, false), Sizes(1800, 64));
  EXPECT_EQ(sizes(GetPowerMaxMinTmpSize, matrix, ge::Shape({1}), false, 4U, false),
            Sizes(36256, 1536));
  EXPECT_EQ(sizes(GetPowerTmpBufferFactorSize, true, false, false, 4U), Sizes(5, 256));
  const auto& platform = *platform_ascendc::PlatformAscendCManager::GetInstance();
  EXPECT_EQ(sizes(GetBroadCastMaxMinTmpSize, platform, ge::Shape({6, 1}), matrix, 4U, false),
            Sizes(7552, 9984));
}

}  // namespace
}  // namespace tilecast_sim::test
