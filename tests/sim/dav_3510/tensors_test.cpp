#include <numeric>

#include "sim/dav_3510/rig.h"
#include "sim/device/machine/device.h"
#include "sim/device/vector/lab.h"
#include "tilecast_sim/host/norm_sizes.h"
#include "tilecast_sim/type_from_id.h"

namespace tilecast_sim::test {
namespace {

using namespace AscendC;
using enum RoundMode;
using testing::ElementsAre;
using testing::IsEmpty;

void on_tensors(const std::function<void()>& kernel) {
  EXPECT_THAT(run(on_950(), kernel), IsEmpty());
}

void refused(Check check, const std::function<void()>& kernel, TILECAST_HERE) {
  EXPECT_THAT(run(on_950(), kernel),
              ElementsAre(is_error(check, static_cast<int>(site.position()))));
}

template <class T>
std::vector<long double> first_values(const LocalTensor<T>& tensor, std::size_t count) {
  return {raw(tensor), raw(tensor) + count};
}

template <class T>
void expect_first(const LocalTensor<T>& tensor, const std::vector<long double>& want,
                  TILECAST_HERE) {
  EXPECT_EQ(first_values(tensor, want.size()), want) << "line " << site.position();
}

template <class To, class From>
LocalTensor<To> cast_of(const std::vector<From>& values, RoundMode mode) {
  Cast(blank<To>(9), filled<From>(8, values), mode, values.size());
  return blank<To>(9);
}

TEST(Tensors950, HaveTheNamesThatOnlyTheVendorsOperatorsShow) {
  static_assert(Std::IsSame<TypeFromId<C_DT_BF16>::type, bfloat16_t>::value);
  static_assert(norm_type<bfloat16_t>() == Type::bf16 &&
                layoutZSatSMrgZ.satMode == Reg::SatMode::SAT);
  EXPECT_EQ(ToFloat<bfloat16_t>(bfloat16_t(1.5F)), 1.5F);
  EXPECT_EQ(Cast<fp8_e5m2_t>(fp8_e5m2_t(-3.0F)), -3.0F);
  const Gm<uint8_t> bytes{std::vector<uint8_t>(5)};
  on_tensors([&] {
    PRELOAD(2);
    std::vector<bfloat16_t> values(256);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i);
    const auto from = filled<bfloat16_t>(0, values);
    const auto to = blank<bfloat16_t>(1);
    std::array<bfloat16_t*, 16> rows{};
    std::array<bfloat16_t*, 16> columns{};
    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows[i] = reinterpret_cast<bfloat16_t*>(from[16 * i].GetPhyAddr());
      columns[i] = reinterpret_cast<bfloat16_t*>(to[16 * i].GetPhyAddr());
    }
    TransDataTo5HDImpl(columns.data(), rows.data(), {false, false, 1, 0, 0});
    expect_first(to, {0, 16, 32});
  });
  on_tensors([&] {
    const TPipe pipe;
    auto tensor = bytes.tensor();
    InitGlobalMemory(tensor, 3, uint8_t{7});
  });
  EXPECT_THAT(bytes.values(), ElementsAre(7, 7, 7, 0, 0));
}

TEST(Tensors950, NormsAskForLittleTemporarySpace) {
  Device::get().configure(suited_to(*on_950().architecture, {}));
  const ge::Shape shape({3, 8200});
  uint32_t most = 1;
  uint32_t least = 1;
  GetNormalizeMaxMinTmpSize(shape, 4, 4, false, true, false, most, least);
  EXPECT_EQ(most, 0U);
  GetLayerNormMaxMinTmpSize(shape, 4, false, true, false, most, least);
  EXPECT_EQ(most, 4U * (256 + 3));
  GetWelfordFinalizeMaxMinTmpSize(ge::Shape({8200}), 4, false, most, least);
  EXPECT_EQ(most, 4U * (8200 + 128));
}

// clang-format off
TEST(Tensors950, IntegersOfEveryWidthWrapOrSaturate) {
  on_tensors([] {
    const auto b = filled<int8_t>(0, {100, -100, 7}), z = blank<int8_t>(1);
    Add(z, b, b, 3); expect_first(z, {-56, 56, 14});
    SetCtrlSpr<53, 53>(1);
    Add(z, b, b, 3); expect_first(z, {127, -128, 14});
    SetCtrlSpr<53, 53>(0);
    const auto l = filled<int64_t>(2, {INT64_MAX, -7}), w = blank<int64_t>(3);
    Adds(w, l, int64_t{1}, 2); expect_first(w, {INT64_MIN, -6});
    Divs(w, l, 2, 2); expect_first(w, {INT64_MAX / 2, -3});
    ShiftRight(w, l, filled<int64_t>(4, {62, 70}), 2); expect_first(w, {1, -1});
    const auto u = filled<uint64_t>(2, {UINT64_MAX}), v = blank<uint64_t>(3);
    Mul(v, u, u, 1); expect_first(v, {1});
    // Unlike on Atlas A2, And counts whole elements.
    const auto i = filled<int32_t>(2, {0x70001, -1}), j = filled<int32_t>(3);
    And(j, i, i, 2); expect_first(j, {0x70001, -1, 0});
    Mull(j, blank<int32_t>(4), i, i, 1); expect_first(j, {0xE0001}); expect_first(blank<int32_t>(4), {49});
    ReduceSum(j, filled<int32_t>(2, {1 << 30, 1, 2}), blank<int32_t>(4), 3); expect_first(j, {(1 << 30) + 3});
  });
  refused(Check::bad_parameter, [] { const auto b = filled<int8_t>(0); Add(b, b, b, 64, 1, {}); });
}

TEST(Tensors950, FloatsRoundOnceAndOnlySomeCallsFlush) {
  on_tensors([] {
    const auto z = filled<float>(0, {-1}), x = filled<float>(1, {1 + 0x1p-12F});
    MulAddDst(z, x, x, 1); expect_first(z, {0x1p-11 + 0x1p-24});
    const auto tiny = filled<float>(2, {0x1p-126F}), four = filled<float>(3, {4});
    Muls(z, tiny, 0.25F, 1); expect_first(z, {0x1p-128});
    Div(z, tiny, four, 1); expect_first(z, {0});
    Reciprocal(z, four, 1); expect_first(z, {0.25});
    static constexpr DivConfig kExact = {DivAlgo::PRECISION_0ULP_FTZ_FALSE};
    Div<float, kExact>(z, tiny, four, 1); expect_first(z, {0x1p-128});
    const auto b = filled<bfloat16_t>(4, {256, 258});
    Adds(b, b, bfloat16_t(1), 2); expect_first(b, {256, 260});
    Truncate<float, CAST_FLOOR>(z, filled<float>(1, {-1.5}), 1); expect_first(z, {-2});
    const auto c = filled<float>(5, {3, 4}).ReinterpretCast<complex64>();
    Abs(z, c, 1); expect_first(z, {5});
    Mul(c, c, c, 1); expect_first(blank<float>(5), {-7, 24});
  });
}

TEST(Tensors950, AScalarStandsOnEitherSideOrInATensor) {
  on_tensors([] {
    const auto x = filled<float>(0, {1, 5, kNan}), z = blank<float>(1);
    const auto bits = blank<uint8_t>(2);
    Subs(z, 10.0F, x, 2); expect_first(z, {9, 5});
    Subs(z, x, x[1], 2); expect_first(z, {-4, 0});
    Compares(bits, x, 5.0F, CMPMODE::NE, 3); expect_first(bits, {0b101});
    Compares(bits, 2.0F, x, CMPMODE::LT, 3); expect_first(bits, {0b010});
    Select(z, bits, 7.0F, x, SELMODE::VSEL_TENSOR_SCALAR_MODE, 2); expect_first(z, {1, 7});
    Compares(blank<uint8_t>(4), filled<uint8_t>(3), uint8_t{0}, CMPMODE::EQ, 128, 1, {});
    expect_first(blank<uint8_t>(4), std::vector<long double>(32, 255));
    const auto l = filled<int64_t>(3, {3, 4});
    Select(l, bits, l, int64_t{-1}, SELMODE::VSEL_TENSOR_SCALAR_MODE, 2); expect_first(l, {-1, 4});
  });
}

template <class T>
void expect_round_trips(RoundMode mode) {
  std::vector<uint8_t> codes(256);
  std::iota(codes.begin(), codes.end(), 0);
  Cast(blank<float>(1), filled(0, codes).ReinterpretCast<T>(), CAST_NONE, 256);
  Cast(blank<T>(2), blank<float>(1), mode, 256);
  for (const uint8_t code : codes) {
    if (std::isnan(raw(blank<float>(1))[code])) continue;
    EXPECT_EQ(raw(blank<uint8_t>(2))[code], code);
  }
}

TEST(Tensors950, CastsHaveTheNewPairs) {
  on_tensors([] {
    expect_round_trips<fp8_e4m3fn_t>(CAST_RINT);
    expect_round_trips<fp8_e5m2_t>(CAST_RINT);
    expect_round_trips<hifloat8_t>(CAST_ROUND);
    expect_first(cast_of<fp8_e4m3fn_t, float>({17, 19, 464, 0x1p-9F}, CAST_RINT), {16, 20, 448, 0x1p-9});
    expect_first(cast_of<hifloat8_t, float>({14, 18, 40000, 41000, 0x1p-23F}, CAST_ROUND), {14, 20, 32768, kInf, 0x1p-22});
    expect_first(cast_of<fp4x2_e2m1_t, bfloat16_t>({2.5, -100}, CAST_RINT).ReinterpretCast<uint8_t>(), {0xF4});
    expect_first(cast_of<int32_t, int8_t>({-3}, CAST_NONE), {-3});
    expect_first(cast_of<float, double>({1 + 0x1p-30}, CAST_CEIL), {1 + 0x1p-23});
    expect_first(cast_of<uint8_t, int32_t>({300, -1}, CAST_NONE), {255, 0});
    SetCtrlSpr<59, 59>(1);
    expect_first(cast_of<uint8_t, int32_t>({300, -1}, CAST_NONE), {44, 255});
    SetCtrlSpr<59, 59>(0);
  });
}

TEST(Tensors950, BroadcastSpreadsAnyAxes) {
  on_tensors([] {
    const std::array<uint32_t, 4> to = {2, 3, 1, 5};
    for (unsigned spread = 0; spread < 16; ++spread) {
      std::array<uint32_t, 4> from = to;
      for (unsigned axis = 0; axis < 4; ++axis) from[axis] = (spread >> axis & 1) != 0 ? 1 : to[axis];
      BroadcastTiling tiling;
      GetBroadcastTilingInfo<int16_t>(4, to.data(), from.data(), false, tiling);
      Broadcast(blank<int16_t>(1), filled(0, counting<int16_t>(30)), to.data(), from.data(), &tiling);
      std::vector<long double> want;
      for (uint32_t i = 0; i < 30; ++i)
        want.push_back((i / 15 % from[0] * from[1] + i / 5 % 3 % from[1]) * from[3] + i % 5 % from[3]);
      expect_first(blank<int16_t>(1), want);
    }
  });
  const uint32_t four = 4, two = 2;
  refused(Check::bad_parameter, [&] { BroadcastTiling it; GetBroadcastTilingInfo<float>(1, &four, &two, false, it); });
}

TEST(Tensors950, ElementsMoveToOtherPlaces) {
  on_tensors([] {
    const auto a = filled<int32_t>(0, {1, 2}), b = filled<int32_t>(1, {3, 4}), y = blank<int32_t>(2), z = blank<int32_t>(3);
    Interleave(y, z, a, b, 2); expect_first(y, {1, 3}); expect_first(z, {2, 4});
    DeInterleave(y, z, y, z, 2); expect_first(y, {1, 2}); expect_first(z, {3, 4});
    Scatter(y, b, filled<uint32_t>(4, {4, 0}), 0, 2); expect_first(y, {4, 3});
    static constexpr SortConfig kDown = {SortType::RADIX_SORT, true};
    Sort<int32_t, false, kDown>(y, blank<uint32_t>(4), filled<int32_t>(0, {2, -1, 7, 2}), 4);
    expect_first(y, {7, 2, 2, -1}); expect_first(blank<uint32_t>(4), {2, 0, 3, 1});
    Pad(y, filled(0, counting<int32_t>(12)), {1, 1, 9}, {2, 6, 6}); expect_first(y, {9, 0, 1, 2, 3, 4, 5, 9, 9, 6});
    UnPad(z, y, {1, 5}, {2, 8}); expect_first(z, {0, 1, 6, 7});
  });
  refused(Check::bad_parameter, [] { Scatter(blank<float>(0), filled<float>(1), filled<uint32_t>(2), 0, 2); });
}

TEST(Tensors950, TheLibraryHasItsNewFunctions) {
  on_tensors([] {
    const auto x = filled<float>(0, {-3, 0, 2.5, kInf}), z = blank<float>(1);
    const auto truth = blank<bool>(2);
    Clamp(z, x, -1.0F, 2.0F, 4); expect_first(z, {-1, 0, 2, 2});
    Rint(z, x, 3); expect_first(z, {-3, 0, 2});
    Fma(z, x, x, x, 3); expect_first(z, {6, 0, 8.75});
    IsFinite(truth, x, 4); expect_first(truth, {1, 1, 1, 0});
    LogicalNot(truth, x, 4); expect_first(truth, {0, 1, 0, 0});
    Where(z, 9.0F, x, truth, 3); expect_first(z, {-3, 9, 2.5});
    Digamma(z, filled<float>(3, {1}), 1); EXPECT_FLOAT_EQ(raw(z)[0], -0.57721566F);
    NumericLimits<half>::Lowest(blank<half>(3), 1); expect_first(blank<half>(3), {-65504});
    static constexpr QuantizeConfig kByRow = {QuantizePolicy::PER_TOKEN, true};
    Quantize<kByRow>(blank<int8_t>(3), filled(4, counting<float>(64)), filled<float>(5, {0.5, 10}), filled<float>(6, {1, 0}), {2, 32});
    expect_first(blank<int8_t>(3), {1, 2, 2, 2, 3}); EXPECT_EQ(raw(blank<int8_t>(3))[32], 127);
    // The published answer for a key and a counter of zeros.
    PhiloxRandom<10>(blank<uint32_t>(3), {0, 0}, {0, 0, 0, 0}, 4);
    expect_first(blank<uint32_t>(3), {0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8});
  });
}
// clang-format on

}  // namespace
}  // namespace tilecast_sim::test
