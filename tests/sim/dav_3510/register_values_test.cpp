// The register API's computation, against scalar references.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <random>
#include <span>

#include "sim/dav_3510/rig.h"
#include "sim/device/instructions/registers/bits.h"

namespace tilecast_sim::test {
namespace {

namespace R = AscendC::Reg;
using AscendC::CMPMODE;
using AscendC::RoundMode;
using R::MaskReg;
using R::RegTensor;
using testing::ElementsAre;

constexpr auto kMerging = R::MaskMergeMode::MERGING;
constexpr auto kZeroing = R::MaskMergeMode::ZEROING;
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

template <class T>
using Two = RegTensor<T, R::RegTraitNumTwo>;

template <class Reg>
constexpr int kWidth = sizeof(typename Reg::ActualT) / Reg::REG_NUM;
template <class Reg>
constexpr int kLanes = 256 / kWidth<Reg>;

/// `prepare` may set the control register.
void in_function(
    const std::function<void()>& body, const std::function<void()>& prepare = [] {}) {
  const auto kernel = [&] {
    prepare();
    __VEC_SCOPE__ { body(); }
    AscendC::SetCtrlSpr<48, 48>(1);
    AscendC::InitSocState();
  };
  EXPECT_THAT(run(on_950(), kernel), testing::IsEmpty());
}

template <class Reg>
typename Reg::ActualT at(const Reg& source, int lane) {
  std::array<uint8_t, sizeof(typename Reg::ActualT)> bytes;
  for (int i = 0; i < Reg::REG_NUM; ++i)
    std::memcpy(&bytes[i * kWidth<Reg>], source.reg[i].bytes + lane * kWidth<Reg>, kWidth<Reg>);
  return std::bit_cast<typename Reg::ActualT>(bytes);
}

/// The first lanes have these values, and the rest zero.
template <class T>
RegTensor<T> holding(std::initializer_list<T> values) {
  RegTensor<T> made;
  std::memset(made.reg[0].bytes, 0, 256);
  std::ranges::copy(std::as_bytes(std::span(values)),
                    reinterpret_cast<std::byte*>(made.reg[0].bytes));
  made.reg[0].trail.undefined = {};
  return made;
}

template <class Reg>
std::vector<double> first(const Reg& source, int count) {
  std::vector<double> values(count);
  for (int i = 0; i < count; ++i) values[i] = static_cast<double>(at(source, i));
  return values;
}

class RegisterValues : public testing::Test {
 protected:
  /// Any bits, NaN and subnormals too.
  template <class Reg>
  Reg drawn() {
    Reg made;
    for (auto& part : made.reg) {
      for (uint8_t& byte : part.bytes) byte = static_cast<uint8_t>(random_());
      part.trail.undefined = {};
    }
    return made;
  }

  MaskReg drawn_mask() {
    MaskReg mask = R::CreateMask<uint8_t>();
    for (uint64_t& word : mask.bits.words) word = random_();
    return mask;
  }

  /// `expected` takes the elements of both sources and of the result before the call.
  template <class Reg, class Call, class Expected>
  void check(const char* name, Call call, Expected expected, bool merges = false) {
    using T = typename Reg::ActualT;
    in_function([&] {
      for (int round = 0; round < 4; ++round) {
        Reg a = drawn<Reg>();
        Reg b = drawn<Reg>();
        const Reg old = drawn<Reg>();
        Reg dst = old;
        MaskReg mask = round == 0 ? R::CreateMask<uint8_t>() : drawn_mask();
        call(dst, a, b, mask);
        for (int i = 0; i < kLanes<Reg>; ++i) {
          T wanted = merges ? at(old, i) : T(0);
          if (reg::test(mask.bits, i * kWidth<Reg>))
            wanted = static_cast<T>(expected(at(a, i), at(b, i), at(old, i)));
          const T got = at(dst, i);
          if (std::isnan(static_cast<float>(wanted)) && std::isnan(static_cast<float>(got)))
            continue;
          expect_bits(name, i, bits_of(got), bits_of(wanted));
        }
      }
    });
  }

  static void expect_bits(const char* name, int lane, uint64_t got, uint64_t wanted) {
    EXPECT_EQ(got, wanted) << name << ", lane " << lane;
  }

  template <class Reg>
  void check_integers();
  template <class T>
  void check_floats();
  template <class To, class From, const R::CastTrait& trait, class Expected>
  void check_cast(Expected expected);

 private:
  std::mt19937_64 random_{950};
};

// The call sees the registers d, a and b and the mask m. The value sees the elements a, b and d.
#define CHECK_LANES(Reg, call, value, ...)                                            \
  check<Reg>(                                                                         \
      #call, [](Reg& d, Reg& a, [[maybe_unused]] Reg& b, MaskReg& m) { R::call; },    \
      []([[maybe_unused]] auto a, [[maybe_unused]] auto b, [[maybe_unused]] auto d) { \
        return value;                                                                 \
      } __VA_OPT__(, ) __VA_ARGS__)

template <class Reg>
void RegisterValues::check_integers() {
  using T = typename Reg::ActualT;
  using U = uint64_t;
  CHECK_LANES(Reg, Sub(d, a, b, m), U(a) - U(b));
  CHECK_LANES(Reg, Xor(d, a, b, m), a ^ b);
  CHECK_LANES(Reg, ShiftRights(d, a, int16_t{3}, m), a >> 3);
  CHECK_LANES(Reg, ShiftRights(d, a, int16_t{256}, m), a > 0 || a == 0 ? 0 : -1);
  check<Reg>(
      "Max", [](Reg& d, Reg& a, Reg& b, MaskReg& m) { R::Max<T, kMerging>(d, a, b, m); },
      [](T a, T b, T) { return std::max(a, b); }, true);
  if constexpr (sizeof(T) > 1) {
    CHECK_LANES(Reg, Mula(d, a, b, m), U(d) + U(a) * U(b));
    CHECK_LANES(Reg, Div(d, a, b, m), a / b);
  }
}

TEST_F(RegisterValues, IntegersWrapInEveryWidth) {
  check_integers<RegTensor<int8_t>>();
  check_integers<RegTensor<uint16_t>>();
  check_integers<RegTensor<uint64_t>>();
  check_integers<Two<int64_t>>();
  using I = RegTensor<int32_t>;
  CHECK_LANES(I, Adds(d, a, 7, m), int64_t{a} + 7);
  CHECK_LANES(I, Muls(d, a, -7, m), int64_t{a} * -7);
  CHECK_LANES(I, Mins(d, a, 5, m), std::min(a, 5));
  CHECK_LANES(I, Abs(d, a, m), std::abs(int64_t{a}));
  CHECK_LANES(I, Neg(d, a, m), -int64_t{a});
  CHECK_LANES(I, Relu(d, a, m), std::max(a, 0));
  CHECK_LANES(I, Not(d, a, m), ~a);
  CHECK_LANES(I, And(d, a, b, m), a & b);
  CHECK_LANES(I, Or(d, a, b, m), a | b);
  CHECK_LANES(I, ShiftLefts(d, a, int16_t{5}, m), int64_t{a} * 32);
  const auto high_half = [](I& d, I a, I& b, MaskReg& m) { R::Mull(a, d, a, b, m); };
  check<I>("Mull", high_half, [](int64_t a, int64_t b, int) { return a * b >> 32; });
  CHECK_LANES(I, Move(d, a, m), a, true);
}

template <class T>
void RegisterValues::check_floats() {
  using Reg = RegTensor<T>;
  CHECK_LANES(Reg, Add(d, a, b, m), double(a) + double(b));
  CHECK_LANES(Reg, Mul(d, a, b, m), double(a) * double(b));
  CHECK_LANES(Reg, Min(d, a, b, m),
              std::isunordered(float(a), float(b)) ? kNan : std::min<float>(a, b));
  CHECK_LANES(Reg, MulAddDst(d, a, b, m), std::fma(double(a), double(b), double(d)));
  CHECK_LANES(Reg, MulDstAdd(d, a, b, m), std::fma(double(d), double(a), double(b)));
  CHECK_LANES(Reg, Truncate(d, a, m), std::nearbyint(float(a)));
}

TEST_F(RegisterValues, FloatsRoundOnceAndKeepSubnormals) {
  check_floats<float>();
  check_floats<half>();
  check_floats<bfloat16_t>();
  using F = RegTensor<float>;
  CHECK_LANES(F, Axpy(d, a, 0.3F, m), std::fma(a, 0.3F, d));
  CHECK_LANES(F, AbsSub(d, a, b, m), std::fabs(a - b));
  CHECK_LANES(F, Prelu(d, a, b, m), a > 0 ? a : a * b);
  in_function([] {
    // The product is a tie, which the tiny addend breaks.
    auto a = holding<bfloat16_t>({1.0625, 1.0625});
    auto d = holding<bfloat16_t>({0x1p-100, -0x1p-100});
    MaskReg all = R::CreateMask<half>();
    R::MulAddDst(d, a, a, all);
    EXPECT_THAT(first(d, 2), ElementsAre(1.1328125, 1.125));
  });
}

constexpr R::DivSpecificMode kExactDiv = {kZeroing, false,
                                          AscendC::DivAlgo::PRECISION_0ULP_FTZ_FALSE};
constexpr R::ExpSpecificMode kSmallExp = {kZeroing, AscendC::ExpAlgo::PRECISION_1ULP_FTZ_FALSE};

TEST_F(RegisterValues, DivAndTheFunctionsFlushSubnormalsUnlessAsked) {
  in_function([] {
    MaskReg all = R::CreateMask<half>();
    auto a = holding<float>({0x1p-130F, 0x1p-100F, 64});
    auto b = holding<float>({0x1p-10F, 0x1p30F, 4});
    RegTensor<float> d;
    R::Div(d, a, b, all);
    EXPECT_THAT(first(d, 3), ElementsAre(0, 0, 16));
    R::Div<float, &kExactDiv>(d, a, b, all);
    EXPECT_THAT(first(d, 3), ElementsAre(0x1p-120, 0x1p-130, 16));
    R::Sqrt(d, a, all);
    EXPECT_THAT(first(d, 3), ElementsAre(0, 0x1p-50, 8));
    R::Log2(d, a, all);
    EXPECT_THAT(first(d, 3), ElementsAre(-HUGE_VAL, -100, 6));

    auto x = holding<half>({-12, 1, 0, 3});
    RegTensor<half> y;
    R::Exp(y, x, all);
    EXPECT_THAT(first(y, 2), ElementsAre(0, half(std::exp(1))));
    R::Exp<half, &kSmallExp>(y, x, all);
    EXPECT_EQ(at(y, 0), half(std::exp(-12)));
    y = holding<half>({0, 1, 0, 1});
    R::ExpSub<float, half, R::RegLayout::ONE>(d, x, y, all);
    EXPECT_THAT(first(d, 2), ElementsAre(1, std::exp(2.0F)));
  });
}

constexpr R::CastTrait kLow = {R::RegLayout::ZERO, R::SatMode::NO_SAT, kZeroing,
                               RoundMode::CAST_RINT};
constexpr R::CastTrait kHigh = {R::RegLayout::ONE, R::SatMode::SAT, kZeroing,
                                RoundMode::CAST_FLOOR};
constexpr R::CastTrait kLast = {R::RegLayout::THREE, R::SatMode::SAT, kZeroing,
                                RoundMode::CAST_RINT};

TEST_F(RegisterValues, TheControlRegisterDecidesWhatSaturates) {
  const auto results = [](const std::function<void()>& prepare) {
    std::vector<double> values;
    const auto body = [&] {
      MaskReg all = R::CreateMask<half>();
      auto whole = holding<int16_t>({30000});
      auto real = holding<half>({60000});
      auto wide = holding<int32_t>({0x12345});
      RegTensor<int16_t> narrow;
      R::Add(whole, whole, whole, all);
      R::Add(real, real, real, all);
      R::Cast<int16_t, int32_t, kLow>(narrow, wide, all);
      values = {first(whole, 1)[0], first(real, 1)[0], first(narrow, 1)[0]};
    };
    in_function(body, prepare);
    return values;
  };
  using AscendC::SetCtrlSpr;
  EXPECT_THAT(results([] {}), ElementsAre(-5536, HUGE_VAL, 32767));
  EXPECT_THAT(results([] { SetCtrlSpr<53, 53>(1); }), ElementsAre(32767, HUGE_VAL, 32767));
  EXPECT_THAT(results([] { SetCtrlSpr<48, 48>(0); }), ElementsAre(-5536, 65504, 32767));
  EXPECT_THAT(results([] { SetCtrlSpr<60, 60>(0); }), ElementsAre(-5536, HUGE_VAL, 0x2345));
}

template <class To, class From, const R::CastTrait& trait, class Expected>
void RegisterValues::check_cast(Expected expected) {
  using T = typename To::ActualT;
  in_function([&] {
    From src = drawn<From>();
    To dst;
    MaskReg mask = drawn_mask();
    R::Cast<T, typename From::ActualT, trait>(dst, src, mask);
    const int lanes = std::min(kLanes<To>, kLanes<From>);
    const auto place = [&](int lane, int count) {
      return count == lanes ? lane : lane * (count / lanes) + static_cast<int>(trait.layoutMode);
    };
    std::vector<T> wanted(kLanes<To>, T(0));
    for (int i = 0; i < lanes; ++i) {
      const int from = place(i, kLanes<From>);
      if (reg::test(mask.bits, from * kWidth<From>))
        wanted[place(i, kLanes<To>)] = static_cast<T>(expected(at(src, from)));
    }
    for (int i = 0; i < kLanes<To>; ++i) {
      if (!std::isnan(static_cast<float>(wanted[i])))
        expect_bits("Cast", i, bits_of(at(dst, i)), bits_of(wanted[i]));
    }
  });
}

TEST_F(RegisterValues, CastsPairEachWideLaneWithOneSlot) {
  const auto same = [](auto value) { return value; };
  check_cast<RegTensor<float>, RegTensor<half>, kHigh>(same);
  check_cast<RegTensor<half>, RegTensor<float>, kLow>(same);
  check_cast<RegTensor<bfloat16_t>, RegTensor<half>, kLow>(same);
  check_cast<RegTensor<int32_t>, RegTensor<int8_t>, kLast>(same);
  check_cast<RegTensor<int64_t>, RegTensor<int32_t>, kHigh>(same);
  check_cast<Two<int64_t>, RegTensor<int32_t>, kLow>(same);
  check_cast<RegTensor<float>, Two<int64_t>, kLow>(same);
  check_cast<RegTensor<uint32_t>, RegTensor<int16_t>, kLow>([](int x) { return std::max(x, 0); });
  check_cast<RegTensor<uint8_t>, RegTensor<int32_t>, kLast>(
      [](int x) { return std::clamp(x, 0, 255); });
  check_cast<RegTensor<int8_t>, RegTensor<half>, kHigh>(
      [](float x) { return std::isnan(x) ? 0 : std::clamp(std::floor(x), -128.0F, 127.0F); });
  in_function([] {
    MaskReg all = R::CreateMask<uint8_t>();
    auto wide = holding<half>({1, -2, 7, 100});
    RegTensor<int4x2_t> pairs;
    R::Cast<int4x2_t, half, kLast>(pairs, wide, all);
    EXPECT_THAT(first(reinterpret_cast<RegTensor<uint32_t>&>(pairs), 2),
                ElementsAre(0xE1000000, 0x77000000));
    R::Cast<half, int4x2_t, kLast>(wide, pairs, all);
    EXPECT_THAT(first(wide, 4), ElementsAre(1, -2, 7, 7));
    auto floats = holding<float>({1.5F, -3});
    RegTensor<fp8_e4m3fn_t> small;
    R::Cast<fp8_e4m3fn_t, float, kLow>(small, floats, all);
    EXPECT_THAT(first(reinterpret_cast<RegTensor<uint32_t>&>(small), 2), ElementsAre(0x3C, 0xC4));
    R::MulsCast(wide, floats, 2.0F, all);
    EXPECT_THAT(first(wide, 4), ElementsAre(3, 0, -6, 0));
  });
}

TEST_F(RegisterValues, ComparisonsChooseLanes) {
  const auto check_choice = [&]<class Reg>(Reg a, Reg b) {
    MaskReg mask = drawn_mask();
    MaskReg greater;
    MaskReg differs;
    Reg chosen;
    R::Compare<typename Reg::ActualT, CMPMODE::GT>(greater, a, b, mask);
    R::Compares<typename Reg::ActualT, CMPMODE::NE>(differs, a, at(a, 0), mask);
    R::Select(chosen, a, b, greater);
    for (int i = 0; i < kLanes<Reg>; ++i) {
      const bool is_on = reg::test(mask.bits, i * kWidth<Reg>);
      expect_bits("Compares", i, reg::test(differs.bits, i * kWidth<Reg>),
                  is_on && at(a, i) != at(a, 0));
      expect_bits("Select", i, bits_of(at(chosen, i)),
                  bits_of(at(is_on && at(a, i) > at(b, i) ? a : b, i)));
    }
  };
  in_function([&] {
    check_choice(drawn<RegTensor<int8_t>>(), drawn<RegTensor<int8_t>>());
    check_choice(drawn<RegTensor<half>>(), drawn<RegTensor<half>>());
    check_choice(holding<float>({kNan, 1}), drawn<RegTensor<float>>());
    check_choice(drawn<Two<uint64_t>>(), drawn<Two<uint64_t>>());
  });
}

TEST_F(RegisterValues, CarriesChainToWiderIntegers) {
  in_function([&] {
    using Part = RegTensor<uint32_t>;
    auto a = drawn<Two<uint64_t>>();
    auto b = drawn<Two<uint64_t>>();
    Two<uint64_t> d;
    const auto part = [](auto& whole, int i) -> Part& {
      return reinterpret_cast<Part&>(whole.reg[i]);
    };
    MaskReg all = R::CreateMask<uint32_t>();
    MaskReg carry;
    R::Add(carry, part(d, 0), part(a, 0), part(b, 0), all);
    R::AddC(carry, part(d, 1), part(a, 1), part(b, 1), carry, all);
    for (int i = 0; i < 64; ++i) expect_bits("AddC", i, at(d, i), at(a, i) + at(b, i));
    R::Sub(carry, part(d, 0), part(a, 0), part(b, 0), all);
    R::SubC(carry, part(d, 1), part(a, 1), part(b, 1), carry, all);
    for (int i = 0; i < 64; ++i) expect_bits("SubC", i, at(d, i), at(a, i) - at(b, i));
  });
}

TEST_F(RegisterValues, ComplexNumbersHaveTheirOwnProduct) {
  in_function([] {
    MaskReg all = R::CreateMask<uint8_t>();
    Two<complex64> a;
    Two<complex64> d;
    R::Duplicate(a, complex64(3, 4));
    R::Muls(d, a, complex64(1, 2), all);
    EXPECT_TRUE(at(d, 63) == complex64(-5, 10));
    auto x = holding<complex32>({{-5, 10}, {3, 4}});
    auto y = holding<complex32>({{1, 2}, {2, 0}});
    R::Div(y, x, y, all);
    EXPECT_THAT(first(reinterpret_cast<RegTensor<half>&>(y), 4), ElementsAre(3, 4, 1.5, 2));
    RegTensor<half> sizes;
    R::Abs(sizes, y, all);
    EXPECT_THAT(first(sizes, 2), ElementsAre(5, 2.5));
  });
}

TEST_F(RegisterValues, ReductionsSkipUnselectedLanes) {
  in_function([&] {
    MaskReg all = R::CreateMask<uint8_t>();
    MaskReg mask = drawn_mask();
    auto values = drawn<RegTensor<int16_t>>();
    int sum = 0;
    std::pair<int, int> least = {32768, 0};
    std::vector<double> greatest(8, -32768);
    for (int i = 0; i < 128; ++i) {
      if (!reg::test(mask.bits, 2 * i)) continue;
      sum += at(values, i);
      least = std::min(least, {at(values, i), i});
      greatest[i / 16] = std::max<double>(greatest[i / 16], at(values, i));
    }
    RegTensor<int32_t> total;
    RegTensor<int16_t> d;
    R::ReduceSum(total, values, mask);
    EXPECT_THAT(first(total, 2), ElementsAre(sum, 0));
    R::Reduce<R::ReduceType::MIN>(d, values, mask);
    EXPECT_THAT(first(d, 3), ElementsAre(least.first, least.second, 0));
    R::ReduceDataBlock<R::ReduceType::MAX>(d, values, mask);
    EXPECT_EQ(first(d, 8), greatest);

    auto halves = holding<half>({2048, 1, 1, 1, 0.5, 0.5});
    RegTensor<half> sums;
    R::PairReduceElem(sums, halves, all);
    EXPECT_THAT(first(sums, 3), ElementsAre(2048, 2, 1));
    // Adding from the left would give 2048, and adding exactly 2052.
    halves = holding<half>({2048, 1, 1, 1});
    R::Reduce(sums, halves, all);
    EXPECT_EQ(at(sums, 0), 2050);
    auto floats = holding<float>({1, 2, kNan, kNan});
    R::ReduceMax(floats, floats, all);
    EXPECT_TRUE(std::isnan(at(floats, 0)));
    EXPECT_EQ(bits_of(at(floats, 1)), 2);

    auto bytes = holding<uint8_t>({129, 130, 129});
    auto counts = holding<uint16_t>({10});
    R::Histograms<uint8_t, uint16_t, R::HistogramsBinType::BIN1, R::HistogramsType::ACCUMULATE>(
        counts, bytes, all);
    EXPECT_THAT(first(counts, 3), ElementsAre(263, 255, 256));
  });
}

TEST_F(RegisterValues, LanesMove) {
  in_function([] {
    RegTensor<int16_t> up;
    RegTensor<int16_t> down;
    RegTensor<int16_t> d;
    R::Arange(up, -2);
    R::Arange<int16_t, R::IndexOrder::DECREASE_ORDER>(down, 1000);
    R::Interleave(up, down, up, down);
    EXPECT_THAT(first(up, 4), ElementsAre(-2, 1127, -1, 1126));
    EXPECT_THAT(first(down, 2), ElementsAre(62, 1063));
    R::DeInterleave(up, down, up, down);
    EXPECT_EQ(at(up, 127), 125);

    RegTensor<int32_t> wide;
    RegTensor<uint16_t> narrow;
    Two<int64_t> widest;
    R::UnPack(wide, up);
    R::UnPack(widest, wide);
    EXPECT_THAT(first(widest, 4), ElementsAre(-2, -1, 0, 1));
    R::Pack<uint16_t, int32_t, R::HighLowPart::HIGHEST>(narrow, wide);
    EXPECT_THAT((std::array{at(narrow, 0), at(narrow, 64), at(narrow, 127)}),
                ElementsAre(0, 65534, 61));

    MaskReg thirds = R::CreateMask<int16_t, R::MaskPattern::M3>();
    R::Squeeze(d, up, thirds);
    EXPECT_THAT((std::array{at(d, 1), at(d, 42), at(d, 43)}), ElementsAre(1, 124, 0));
    R::Unsqueeze(d, thirds);
    EXPECT_THAT(first(d, 5), ElementsAre(0, 1, 1, 1, 2));
    R::Duplicate<int16_t, R::HighLowPart::LOWEST, kMerging>(d, up, thirds);
    EXPECT_THAT(first(d, 5), ElementsAre(-2, 1, 1, -2, 2));
    narrow = holding<uint16_t>({5, 168});
    R::Gather(d, up, narrow);
    EXPECT_THAT(first(d, 2), ElementsAre(3, 38));
  });
}

TEST_F(RegisterValues, MasksCombineAndMove) {
  in_function([&] {
    MaskReg a = drawn_mask();
    MaskReg b = drawn_mask();
    MaskReg m = drawn_mask();
    auto bits = drawn<RegTensor<uint32_t>>();
    std::array<MaskReg, 11> d;
    R::And(d[0], a, b, m);
    R::MaskOr(d[1], a, b, m);
    R::Xor(d[2], a, b, m);
    R::MaskNot(d[3], a, m);
    R::Select(d[4], a, b, m);
    R::Move(d[5], a);
    R::Pack(d[6], a);
    R::MaskUnPack<R::HighLowPart::HIGHEST>(d[7], a);
    R::Interleave<half>(d[8], d[9], a, b);
    R::MaskGenWithRegTensor<uint32_t, 3>(d[10], bits);
    const auto bit = [](const MaskReg& mask, int i) { return reg::test(mask.bits, i); };
    for (int i = 0; i < 256; ++i) {
      const bool x = bit(a, i);
      const bool y = bit(b, i);
      const bool on = bit(m, i);
      const MaskReg& woven = i % 4 < 2 ? a : b;
      const std::array wanted = {on && x && y,
                                 on && (x || y),
                                 on && x != y,
                                 on && !x,
                                 on ? x : y,
                                 x,
                                 i < 128 && bit(a, 2 * i),
                                 i % 2 == 0 && bit(a, 128 + i / 2),
                                 bit(woven, i / 4 * 2 + i % 2),
                                 bit(woven, 128 + i / 4 * 2 + i % 2),
                                 (at(bits, 6 + i / 128) >> (i / 4 % 32) & 1) != 0};
      for (std::size_t k = 0; k < d.size(); ++k)
        ASSERT_EQ(bit(d[k], i), wanted[k]) << k << " " << i;
    }
  });
}

TEST_F(RegisterValues, WhatIsUndefinedFollowsItsLane) {
  in_function([] {
    const auto undefined = [](const auto& operand) {
      return operand.reg[0].trail.undefined.words[0];
    };
    MaskReg all = R::CreateMask<float>();
    MaskReg one = R::CreateMask<float, R::MaskPattern::VL1>();
    auto sound = holding<float>({});
    auto flawed = holding<float>({});
    flawed.reg[0].trail.undefined.words[0] = 0x20;  // One byte of lane 1.
    RegTensor<float> d;
    RegTensor<float> other;
    R::Add<float, kMerging>(d, sound, flawed, one);
    EXPECT_EQ(undefined(d), ~0xFULL);
    R::Add(d, sound, flawed, one);
    EXPECT_EQ(undefined(d), 0);
    R::Add(d, sound, flawed, all);
    EXPECT_EQ(undefined(d), 0xF0);
    R::Interleave(d, other, sound, d);
    EXPECT_EQ(undefined(d), 0xF000);
    R::Select(d, flawed, sound, one);
    EXPECT_EQ(undefined(d), 0);
    MaskReg unsure;
    R::Compare(unsure, flawed, sound, all);
    R::Select(d, sound, sound, unsure);
    EXPECT_EQ(undefined(d), 0xF0);
    R::ReduceSum(d, flawed, one);
    EXPECT_EQ(undefined(d), 0);
    R::ReduceMax(d, flawed, all);
    EXPECT_EQ(undefined(d), 0xFF);
    RegTensor<half> narrow;
    R::Cast<half, float, kHigh>(narrow, flawed, all);
    EXPECT_EQ(undefined(narrow), 0xC0);
    R::Cast<float, half, kLow>(d, narrow, all);
    EXPECT_EQ(undefined(d), 0);
    auto& whole = reinterpret_cast<RegTensor<uint32_t>&>(flawed);
    RegTensor<uint32_t> part;
    R::ShiftRights(part, whole, int16_t{4}, all);
    EXPECT_EQ(undefined(part), 0x30);
    R::Duplicate(part, 0xFF);
    R::And(part, part, whole, all);
    EXPECT_EQ(undefined(part), 0);
  });
}

TEST_F(RegisterValues, RawIntrinsics) {
  in_function([] {
    RegTensor<uint32_t> lanes;
    MaskReg all = pset_b8(PAT_ALL);
    uint32_t count = 2;
    MaskReg two = plt_b32(count, POST_UPDATE);
    vdup(lanes, 5, all, MODE_ZEROING);
    vdup(lanes, 7, two, MODE_MERGING);
    EXPECT_THAT(first(lanes, 3), ElementsAre(7, 7, 5));
    vdup(lanes, 9, two, MODE_ZEROING);
    EXPECT_THAT(first(lanes, 3), ElementsAre(9, 9, 0));
  });
  EXPECT_EQ(clz(sbitset1(0, 60)), 3);
  EXPECT_EQ(bcnt1(sbitset0(0xFF, 3)), 7);
}

}  // namespace
}  // namespace tilecast_sim::test
