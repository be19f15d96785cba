#include <random>

#include "sim/device/vector/lab.h"

namespace tilecast_sim::test {

void expect_same(const std::vector<long double>& got, const std::vector<long double>& want,
                 Site site) {
  for (std::size_t i = 0; i < want.size(); ++i) {
    const bool is_same = std::isnan(want[i])
                             ? std::isnan(got[i])
                             : got[i] == want[i] && std::signbit(got[i]) == std::signbit(want[i]);
    ASSERT_TRUE(is_same) << "line " << site.position() << ", element " << i << ": " << got[i]
                         << " for " << want[i];
  }
}

namespace {

using namespace AscendC;
using enum RoundMode;
using Values = std::vector<long double>;

/// These tests are about values, so a kernel may leave modes on and use the coarse instructions.
void clean(const std::function<void()>& kernel) {
  std::vector<Finding> findings = run([&] {
    kernel();
    InitSocState();
    SetSaturationFlag<SaturationMode::FLOAT>(false);
    SetSaturationFlag<SaturationMode::INT>(false);
    SetSaturationFlag<SaturationMode::CAST>(true);
  });
  std::erase_if(findings, [](const Finding& it) { return it.check == Check::precision; });
  EXPECT_THAT(findings, testing::IsEmpty());
}

void faulty(Check check, const std::function<void()>& kernel, TILECAST_HERE) {
  EXPECT_THAT(run(kernel),
              testing::ElementsAre(is_error(check, static_cast<int>(site.position()))));
}

// clang-format off
#define GIVES(call, ...) (call, expect_values(z, {__VA_ARGS__}))

template <class T>
void check_floats() {
  const auto x = filled<T>(0, {4, -1, 0.0F, kNan}), y = filled<T>(1, {2, 8, -0.0F, 1}), z = filled<T>(2);
  GIVES(Add(z, x, y, 4), 6, 7, 0, kNan, 0);
  GIVES(Sub(z, x, y, 4), 2, -9, 0, kNan);
  GIVES(Mul(z, x, y, 4), 8, -8, -0.0, kNan);
  GIVES(Div(z, x, y, 4), 2, -0.125, kNan, kNan);
  GIVES(Max(z, y, x, 4), 4, 8, 0, kNan);
  GIVES(Min(z, x, y, 4), 2, -1, -0.0, kNan);
  GIVES(AddRelu(z, x, x, 4), 8, 0, 0, kNan);
  GIVES(SubRelu(z, x, y, 4), 2, 0, 0, kNan);
  GIVES(Adds<T>(z, x, 1, 3), 5, 0, 1);
  GIVES(Muls(z, x, T(3), 2), 12, -3);
  GIVES(Maxs(z, x, T(1), 2), 4, 1);
  GIVES(Mins(z, x, T(1), 2), 1, -1);
  GIVES(LeakyRelu(z, x, T(0.5), 2), 4, -0.5);
  GIVES(Relu(z, x, 4), 4, 0, 0, kNan);
  GIVES(Sqrt(z, x, 3), 2, kNan, 0);
  GIVES(Rsqrt(z, x, 3), 0.5, kNan, kInf);
  GIVES(Reciprocal(z, y, 3), 0.5, 0.125, -kInf);
  GIVES(Ln(z, x, 3), T(1.3862943611), kNan, -kInf);
  GIVES(Exp(z, x, 3), T(54.598150033), T(0.3678794412), 1);
  GIVES(Abs(z, x, 2), 4, 1);
  GIVES(Axpy(z, y, T(2), 2), 8, 17);
  GIVES(MulAddDst(z, x, y, 2), 16, 9);
  GIVES(FusedMulAdd(z, x, y, 2), 66, -1);
  GIVES(MulAddRelu(z, y, x, 2), 136, 0);
  GIVES(Duplicate(z, T(7), 1), 7, 0);
  GIVES(CreateVecIndex(z, T(-1), 3), -1, 0, 1);
  GIVES(blank<T>(2) = x - y, 2, -9);
}

TEST(Arithmetic, Floats) { clean(check_floats<float>); }
TEST(Arithmetic, Halves) { clean(check_floats<half>); }

template <class T>
void check_integers() {
  constexpr T most = std::numeric_limits<T>::max(), width = 8 * sizeof(T);
  const auto x = filled<T>(0, {most, -17}), z = filled<T>(1);
  GIVES(Add(z, x, x, 2), -2, -34);
  GIVES(Mul(z, x, x, 2), 1, 289);
  GIVES(Mins(z, x, T(0), 2), 0, -17);
  GIVES(ShiftLeft(z, x, T(1), 2), -2, -34);
  GIVES(ShiftLeft(z, x, width, 2), 0, 0);
  GIVES(ShiftRight(z, x, width, 2), 0, -1);
  GIVES(ShiftRight(z, x, T(2), 2, 1, {}, true), T(most / 4 + 1), -4);
  SetSaturationFlag<SaturationMode::INT>(true);
  GIVES(Add(z, x, x, 2), most, -34);
}

TEST(Arithmetic, Integers) { clean(check_integers<int16_t>); clean(check_integers<int32_t>); }

TEST(Arithmetic, Logic) {
  clean([] {
    const auto x = filled<uint16_t>(0, {0xF00C}), y = filled<uint16_t>(1, {0x100A}), z = filled<uint16_t>(2);
    GIVES(And(z, x, y, 1), 0x1008);
    GIVES(Or(z, x, y, 1), 0xF00E);
    GIVES(And(blank<uint8_t>(2), blank<uint8_t>(0), blank<uint8_t>(1), 1), 0x1008);
    GIVES(Or(blank<float>(2), blank<float>(0), blank<float>(1), 1), 0xF00E);
    GIVES(Not(z, x, 1), 0x0FF3);
    GIVES(ShiftRight<uint16_t>(z, x, 12, 1), 15);
  });
}

TEST(Arithmetic, HalfOverflowsOrSaturates) {
  clean([] {
    const auto x = filled<half>(0, {65504, kNan, -kInf}), z = filled<half>(1);
    GIVES(Add(z, x, x, 3), kInf, kNan, -kInf);
    SetSaturationFlag<SaturationMode::FLOAT>(true);
    GIVES(Add(z, x, x, 3), 65504, 0, -65504);
  });
}
// clang-format on

TEST(Lanes, MasksAndStridesFollowTheFormula) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    clean([&] {
      const auto below = [&](int end) { return static_cast<uint8_t>(random() % end); };
      const BinaryRepeatParams p(1 + below(2), below(3), below(3), 8 + 8 * below(2), below(10),
                                 below(10));
      const uint64_t mask[2] = {trial % 2 != 0 ? random() : ~0ULL >> below(3), 0};
      const bool counts = trial % 3 == 0;
      const int elements = counts ? below(250) : 64 * below(4);
      const auto x = filled(0, counting<int32_t>(2048)), z = filled<int32_t>(1);
      if (counts) {
        SetMaskCount();
        SetVectorMask<int32_t, MaskMode::COUNTER>(elements);
        Mul<int32_t, false>(z, x, x[8], MASK_PLACEHOLDER, 1, p);
      } else {
        Mul(z, x, x[8], mask, elements / 64, p);
      }
      Values want(512);
      for (int i = 0; i < elements; ++i) {
        const auto at = [i](int block, int repeat) {
          return 8 * (i / 64 * repeat + i % 64 / 8 * block) + i % 8;
        };
        if (!counts && (mask[0] >> i % 64 & 1) == 0) continue;
        want[at(p.dstBlkStride, p.dstRepStride)] =
            at(p.src0BlkStride, p.src0RepStride) * (8 + at(p.src1BlkStride, p.src1RepStride));
      }
      expect_values(z, want);
    });
  }
}

// clang-format off
TEST(Lanes, OnlySrc1Accumulates) {
  clean([] {
    const auto x = filled(0, counting<float>(192)), z = filled<float>(1);
    GIVES(Add(z, x, z, 2, 3, {1, 1, 1, 0, 8, 0}), 192, 195, 0);
  });
  const auto x = [] { return blank<float>(0); };
  faulty(Check::bad_parameter, [&] { Add(x(), x(), x()[512], 64, 3, {1, 1, 1, 0, 0, 8}); });
  faulty(Check::bad_parameter, [&] { Abs(x()[8], x(), 64); });
  faulty(Check::bad_parameter, [&] { Abs(x()[64], x(), 128); });
  faulty(Check::bad_parameter, [&] { Cast(x(), blank<half>(0), CAST_NONE, 64); });
}

TEST(Lanes, WideningTheUpperHalfOfABufferIsAWarning) {
  const auto findings = run([] {
    const auto narrow = filled(0, counting<half>(1984));
    Cast(blank<float>(0), narrow[992], CAST_NONE, 992);
    expect_values(blank<float>(0), counting<long double>(992, 992));
  });
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].severity, Severity::warning);
  faulty(Check::bad_parameter, [] { Cast(blank<float>(0), blank<half>(0)[976], CAST_NONE, 992); });
}

TEST(Lanes, WrongParametersAreReported) {
  const auto x = [] { return blank<float>(0); };
  faulty(Check::bad_parameter, [&] { Abs(x(), x(), 65, 1, {}); });
  faulty(Check::bad_parameter, [&] { Abs(x(), x(), -1); });
  faulty(Check::truncated, [&] { Abs(x(), x(), 64, 257, {}); });
  faulty(Check::misaligned, [&] { Duplicate(x()[1], 0.0F, 1); });
  faulty(Check::out_of_bounds, [&] { Duplicate(x(), 0.0F, 1 << 30); });
  faulty(Check::bad_parameter, [&] { ShiftLeft(blank<int32_t>(0), blank<int32_t>(0), 33, 1); });
  faulty(Check::bad_parameter, [&] { Cast(blank<bfloat16_t>(1), x(), CAST_NONE, 1); });
  faulty(Check::bad_parameter, [&] { Cast(blank<half>(1), blank<int32_t>(0), CAST_NONE, 1); });
  faulty(Check::bad_parameter, [&] { Cast(blank<half>(1), blank<int4b_t>(0), CAST_NONE, 3); });
  faulty(Check::truncated, [&] { Compare(blank<uint8_t>(1), x(), x(), CMPMODE::LT, 65); });
  faulty(Check::bad_parameter, [&] { Compares(blank<uint8_t>(1), blank<int32_t>(0), 0, CMPMODE::LT, 64); });
  faulty(Check::ub_overflow, [&] { Select(blank<float>(23), blank<uint8_t>(1), x(), 0.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 8); });
}

TEST(Lanes, UndefinedInputsMatterOnlyWhereUsed) {
  const auto z = [] { return blank<int16_t>(0); };
  clean([&] { Muls<int16_t>(z(), z(), 0, 1); z().GetValue(0); });
  clean([&] { And(z(), z(), filled<int16_t>(1), 1); z().GetValue(0); });
  faulty(Check::uninitialized, [&] { Muls<int16_t>(z(), z(), 2, 1); z().GetValue(0); });
  faulty(Check::uninitialized, [&] { Sub(z(), z(), z(), 1); And(z(), z(), z(), 1); z().GetValue(0); });
  const auto select = [](int lane) { Select(blank<float>(0), filled<uint8_t>(1, {1}), blank<float>(2), 1.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 2); blank<float>(0).GetValue(lane); };
  clean([&] { select(1); });
  EXPECT_THAT(run([&] { select(0); }), testing::ElementsAre(is_error(Check::uninitialized, __LINE__ - 2)));
}

template <class To, class From>
void casts(const std::vector<From>& from, RoundMode mode, const Values& want, TILECAST_HERE) {
  clean([&] {
    SetDeqScale(0.5);
    Cast(blank<To>(1), filled(0, from), mode, from.size());
    expect_values(blank<To>(1), want, site);
  });
}

TEST(Cast, RoundsInEachMode) {
  // 2.5, 3.5, -2.5 and 2.25 units of the result's last place.
  const std::pair<RoundMode, std::array<int, 4>> table[] = {
      {CAST_RINT, {2, 4, -2, 2}}, {CAST_FLOOR, {2, 3, -3, 2}}, {CAST_CEIL, {3, 4, -2, 3}},
      {CAST_ROUND, {3, 4, -3, 2}}, {CAST_TRUNC, {2, 3, -2, 2}}, {CAST_ODD, {3, 3, -3, 3}}};
  for (const auto& row : table) {
    const auto check = [&]<class To, class From>(To, From, long double base, long double unit) {
      const auto at = [&](long double units) { return (units + (units < 0 ? -base : base)) * unit; };
      const auto& n = row.second;
      casts<To, From>({From(at(2.5)), From(at(3.5)), From(at(-2.5)), From(at(2.25))}, row.first, {at(n[0]), at(n[1]), at(n[2]), at(n[3])});
    };
    check(half(), 0.0F, 1024, 1);
    check(half(), 0.0F, 0, 0x1p-24);
    if (row.first == CAST_ODD) continue;
    check(bfloat16_t(), 0.0F, 128, 1);
    check(half(), int16_t(), 1024, 4);
    check(0.0F, 0, 0x1p23, 4);
    check(0.0F, int64_t(), 0x1p23, 0x1p38);
    check(0.0F, 0.0F, 0, 1);
    check(int8_t(), half(), 0, 1);
    check(int16_t(), half(), 0, 1);
    check(0, bfloat16_t(), 0, 1);
    check(int64_t(), 0.0F, 0, 1);
  }
}

TEST(Cast, SaturatesIntegersButNotFloats) {
  casts<uint8_t, half>({-1, 300, kNan}, CAST_NONE, {0, 255, 0});
  casts<int16_t, half>({65504, -kInf}, CAST_RINT, {32767, -32768});
  casts<int32_t, float>({3e9, -kInf, kNan}, CAST_RINT, {INT32_MAX, INT32_MIN, 0});
  casts<int64_t, float>({kInf, -1e30}, CAST_RINT, {INT64_MAX, INT64_MIN});
  casts<int16_t, int32_t>({40000, -3}, CAST_NONE, {32767, -3});
  casts<int32_t, int64_t>({INT64_MIN}, CAST_NONE, {INT32_MIN});
  casts<half, float>({65520, -kInf, kNan}, CAST_ROUND, {kInf, -kInf, kNan});
  casts<half, int32_t>({100000}, CAST_NONE, {49984});
  casts<half, int8_t>({-128}, CAST_NONE, {-128});
  casts<float, float>({-0.0}, CAST_RINT, {0});
  EXPECT_EQ((Cast<float, int32_t, CAST_ROUND>(2.5F)), 3);
  EXPECT_EQ(ToFloat(ToBfloat16(259)), 260);
  clean([] {
    const auto z = blank<uint8_t>(1);
    const auto x = filled<half>(0, {-1, 300});
    GIVES(Cast(blank<int4b_t>(1), x, CAST_NONE, 2), 0x7F);
    Cast(blank<half>(2), blank<int4b_t>(1), CAST_NONE, 2);
    expect_values(blank<half>(2), {-1, 7});
    SetSaturationFlag<SaturationMode::CAST>(false);
    GIVES(Cast(z, x, CAST_NONE, 2), 255, 44);
  });
}

template <class T>
void check_masks() {
  constexpr int lanes = 256 / sizeof(T);
  const auto x = filled<T>(0, {1, 2, 3, kNan}), two = filled(1, std::vector<T>(2048, 2)), chosen = filled<T>(3);
  const auto z = blank<uint8_t>(2);
  const uint8_t want[] = {0xF1, 0x04, 0x02, 0xF3, 0x06, 0xF5};
  for (uint8_t mode = 0; mode < 6; ++mode) {
    GIVES(Compare(z, x, two, CMPMODE{mode}, lanes), 1.0L * want[mode]);
    GIVES(CompareScalar(z, x, T(2), CMPMODE{mode}, 1, 1, {}), 1.0L * want[mode]);
    GIVES((Compare(x, two, CMPMODE{mode}, lanes, {}), GetCmpMask(z)), 1.0L * want[mode]);
  }
  const auto ramp = filled(4, counting<T>(2048));
  Compares(z.template ReinterpretCast<float>(), ramp, T(1026), CMPMODE::LT, 2048);
  Select(chosen, z, ramp, T(-1), SELMODE::VSEL_TENSOR_SCALAR_MODE, 1027);
  expect_values(chosen[1023], {1023, 1024, 1025, -1, 0});
  z.SetValue(0, 5);
  Select(chosen, z, ramp, two, SELMODE::VSEL_TENSOR_TENSOR_MODE, 2 * lanes);
  expect_values(chosen[lanes], {lanes, lanes + 1});
  Select(chosen, z, ramp, two, SELMODE::VSEL_CMPMASK_SPR, 2 * lanes);
  expect_values(chosen[lanes], {lanes, 2, lanes + 2});
  SetCmpMask(z);
  Select<T, SELMODE::VSEL_CMPMASK_SPR>(chosen, two, ramp, 2, {});
  expect_values(chosen[lanes], {2, lanes + 1, 2});
}

TEST(CompareAndSelect, AllModes) { clean(check_masks<float>); clean(check_masks<half>); }
// clang-format on

}  // namespace
}  // namespace tilecast_sim::test
