// Select by bytes, DropOut, TopK and quantisation.
#include <cmath>

#include "sim/device/library/slots.h"
#include "tiling/tiling_api.h"

namespace tilecast_sim::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;

template <class T>
std::vector<float> first(std::size_t count, const LocalTensor<T>& tensor) {
  std::vector<float> values;
  for (std::size_t i = 0; i < count; ++i) values.push_back(static_cast<float>(tensor.GetValue(i)));
  return values;
}

template <class T>
LocalTensor<T> sized(uint32_t count, LocalTensor<T> tensor) {
  tensor.SetSize(count);
  return tensor;
}

/// 1 at every third place.
std::vector<float> thirds(std::size_t count) {
  std::vector<float> values(count);
  for (std::size_t i = 0; i < count; i += 3) values[i] = 1;
  return values;
}

RUNS_CLEAN(Selection, SelectSkipsThePaddingOfItsMask) {
  const auto x = sized(32, holding(0, counting<float>(32)));
  const auto y = holding(1);
  const auto mask = holding<uint8_t>(2, thirds(64));
  Select<float, uint8_t, false>(y, x, -1.0F, mask, spare(), {2, 16, 32});
  for (int i = 0; i < 32; ++i) EXPECT_EQ(y.GetValue(i), (i / 16 * 32 + i % 16) % 3 == 0 ? -1 : i);
  EXPECT_EQ(first(64, mask), thirds(64));
  SelectWithBytesMask(y, -1.0F, x, mask, spare(), {2, 16, 32});
  for (int i = 0; i < 32; ++i) EXPECT_EQ(y.GetValue(i), (i / 16 * 32 + i % 16) % 3 == 0 ? i : -1);
  EXPECT_THAT(first(3, mask[16]), ElementsAre(0, 1, 0));
}

RUNS_CLEAN(Selection, DropOutTakesBytesOrBits) {
  const auto x = holding<half>(0, counting<float>(32));
  const auto y = holding<half>(1);
  DropOut(y, x, holding<uint8_t>(2, thirds(32)), 0.5F, {1, 32, 32});
  for (int i = 0; i < 32; ++i) EXPECT_EQ(first(1, y[i])[0], i % 3 == 0 ? 2 * i : 0);
  const auto bits = holding<uint8_t>(3, std::vector<float>(64, 6));
  bits.SetValue(32, 1);
  DropOut<half, false, 4>(y, x, bits, spare(), 0.25F, {2, 16, 32});
  EXPECT_THAT(first(4, y), ElementsAre(0, 4, 8, 0));
  EXPECT_THAT(first(2, y[16]), ElementsAre(64, 0));
}

RUNS_CLEAN(Selection, TopKPadsItsRowsOnlyInTheNormalMode) {
  const auto x = holding<half>(0);
  for (int i = 0; i < 64; ++i) x.SetValue(i, half(i % 10));
  const auto y = holding<half>(1);
  const auto at = holding<int32_t>(2);
  const auto finished = holding<bool>(4, {1, 0});
  TopK<half, false, true>(y, at, x, {}, finished, spare(), 4, {}, {2, 32, 30});
  EXPECT_THAT(first(4, y[16]), ElementsAre(9, 9, 9, 8));
  EXPECT_THAT(first(4, at[8]), ElementsAre(7, 17, 27, 6));
  EXPECT_THAT(first(4, at), ElementsAre(30, 30, 30, 30));
  TopK<half, true, false, false, TopKMode::TOPK_NSMALL>(
      y, at, x, holding<int32_t>(3, counting<float>(64, 100)), {}, 2, {}, {2, 32, 32}, false);
  EXPECT_THAT(first(4, y), ElementsAre(0, 0, 0, 0));
  EXPECT_THAT(first(4, at), ElementsAre(100, 110, 140, 150));
}

RUNS_CLEAN(Quantisation, QuantRoundsInHalfToEvenAndSaturates) {
  const auto y = holding<int8_t>(1);
  AscendQuant(y, holding(0, {1, 3, 1000, -1000, 3.0001F}), 0.5F, 1.0F, 5);
  EXPECT_THAT(first(5, y), ElementsAre(2, 2, 127, -128, 2));
  const auto scale = holding(2, counting<float>(32));
  AscendQuant(y, holding(0, std::vector<float>(64, 2)), spare(), scale,
              holding(3, counting<float>(32, -5)), 32, 32, 64);
  for (int i = 0; i < 64; ++i) EXPECT_EQ(y.GetValue(i), 3 * (i % 32) - 5);
  EXPECT_EQ(first(32, scale.ReinterpretCast<half>()), counting<float>(32));
}

RUNS_CLEAN(Quantisation, DequantPadsEachRowOfItsResult) {
  const auto x = holding<int32_t>(0, counting<float>(16));
  const auto y = holding<bfloat16_t>(1);
  AscendDequant(y, x, holding(2, {1, 2, 3, 4}), {2, 8, 4});
  EXPECT_THAT(first(4, y[16]), ElementsAre(8, 18, 30, 44));
  AscendDequant(holding(1), x, 0.5F, spare(), {1, 16, 8});
  EXPECT_THAT(first(2, holding(1)[14]), ElementsAre(7, 7.5));
  holding(2, {0.25F, 9, 2, 9});
  AscendDequant(holding<half>(1), x, holding<uint64_t>(2), {2, 8, 2});
  EXPECT_THAT(first(2, holding<half>(1)[16]), ElementsAre(2, 18));
}

RUNS_CLEAN(Quantisation, AntiQuantScalesColumnsOrRows) {
  const auto x = sized(64, holding<int8_t>(0, counting<float>(64, -32)));
  const auto y = holding<half>(1);
  const auto offset = holding<half>(2, counting<float>(32, 1));
  const auto scale = holding<half>(3, counting<float>(32, -2));
  AscendAntiQuant<int8_t, half, false>(y, x, offset, scale, 2, {1, 32, 1, 32});
  for (int i = 0; i < 64; ++i) EXPECT_EQ(first(1, y[i])[0], (i - 31 + i % 32) * (i % 32 - 2));
  AscendAntiQuant<int8_t, half, true>(y, x, offset, scale, spare(), 32, {2, 1, 2, 1});
  for (int i = 0; i < 64; ++i) EXPECT_EQ(first(1, y[i])[0], (i - 31 + i / 32) * (i / 32 - 2));
  const auto nibbles = holding<uint8_t>(4, std::vector<float>(32, 0xF3)).ReinterpretCast<int4b_t>();
  AscendAntiQuant<int4b_t, half, false>(y, sized(64, nibbles), half(1), half(2), 1);
  EXPECT_THAT(first(2, y[62]), ElementsAre(8, 0));
}

TEST(Selection, RefusesMisuse) {
  const auto x = [] { return sized(32, holding(0, counting<float>(32))); };
  const auto y = [] { return holding(1); };
  const auto at = [] { return holding<int32_t>(2, counting<float>(32)); };
  const auto mask = [] { return holding<uint8_t>(3, thirds(64)); };
  FINDS(is_error, bad_parameter, Select(y(), x(), 0.0F, mask(), spare(288), {1, 32, 32}));
  FINDS(is_error, bad_parameter, Select(y(), x(), 0.0F, mask(), spare(), {2, 16, 20}));
  FINDS(is_error, bad_parameter, DropOut(y(), x(), mask(), spare(160), 0.5F, {1, 32, 32}));
  FINDS(is_error, bad_parameter, TopK(y(), at(), x(), {}, {}, spare(608), 1, {}, {1, 32, 32}));
  FINDS(is_error, bad_parameter, TopK(y(), at(), x(), {}, {}, 1, {}, {1, 24, 24}));
  FINDS(is_error, bad_parameter, AscendQuant(holding<int8_t>(1), x(), spare(32), 1.0F, 0.0F));
  FINDS(is_error, bad_parameter, AscendDequant(y(), at(), x(), spare(224), {1, 32, 32}));
}

TEST(Selection, FollowsUndefinedValues) {
  const auto x = [] { return sized(32, holding(0, {1, 2})); };
  const auto y = [] { return holding(1); };
  const auto at = [] { return holding<int32_t>(2, thirds(8)); };
  const auto is_defined = [&](int index, const std::function<void()>& call) {
    const auto findings = run([&] { call(), y().GetValue(index); });
    EXPECT_THAT(findings, testing::Each(testing::Field(&Finding::check, Check::uninitialized)));
    return findings.empty();
  };
  const auto select = [&] {
    Select(y(), x(), 0.0F, holding<uint8_t>(3, thirds(32)), spare(), {1, 32, 32});
  };
  EXPECT_TRUE(is_defined(1, select));
  EXPECT_FALSE(is_defined(2, select));
  EXPECT_TRUE(is_defined(3, select));
  EXPECT_FALSE(is_defined(0, [&] { TopK(y(), at(), x(), {}, {}, 1, {}, {1, 32, 2}); }));
  const auto dequant = [&] { AscendDequant(y(), at(), x(), {1, 8, 8}); };
  EXPECT_TRUE(is_defined(1, dequant));
  EXPECT_FALSE(is_defined(2, dequant));
}

TEST(Selection, HostSizesAreTheVendors) {
  const TensorShape tile({64, 128});
  const TensorShape scalar({1});
  uint32_t most = 0;
  uint32_t least = 0;
  const auto sizes = [&] { return std::vector{most, least}; };
  GetSelectMaxMinTmpSize(tile, scalar, 2, TensorShape({64, 160}), 1, false, most, least);
  EXPECT_THAT(sizes(), ElementsAre(25088, 16896));
  GetDropOutMaxMinTmpSize(tile, 4, false, most, least);
  EXPECT_THAT(sizes(), ElementsAre(65536, 512));
  GetAscendQuantMaxMinTmpSize(tile, 4, most, least);
  EXPECT_THAT(sizes(), ElementsAre(16384, 512));
  GetAscendDequantMaxMinTmpSize(tile, 4, most, least);
  EXPECT_THAT(sizes(), ElementsAre(33568, 1312));
  GetAscendAntiQuantMaxMinTmpSize(tile, scalar, false, ge::DT_INT8, ge::DT_BF16, most, least);
  EXPECT_THAT(sizes(), ElementsAre(32768, 1024));
  const auto& platform = *platform_ascendc::PlatformAscendCManager::GetInstance();
  GetTopKMaxMinTmpSize(platform, 32, 4, false, false, TopKMode::TOPK_NSMALL, false, 2, most, least);
  EXPECT_THAT(sizes(), ElementsAre(2112, 2112));
  optiling::TopkTiling tiling;
  ASSERT_TRUE(TopKTilingFunc(platform, 64, 2, 9, 4, false, TopKMode::TOPK_NORMAL, true, tiling));
  EXPECT_EQ(tiling.get_tmpLocalSize(), 320);
  EXPECT_EQ(tiling.GetDataSize(), sizeof(TopkTiling));
}

}  // namespace
}  // namespace tilecast_sim::test
