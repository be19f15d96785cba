// register-state and precision.
#include "sim/support/twins.h"

namespace tilecast_sim::test {
namespace {

using namespace AscendC;
using testing::HasSubstr;
using RegisterState = Floats;

const Rig kBare = {.inits_state = false};

/// The `slot`th 4 KiB of UB, as zeros.
template <class T = float>
LocalTensor<T> zeros(uint32_t slot) {
  Duplicate(ub_at(4096 * slot, 1024), 0.0F, 1024);
  return ub_at(4096 * slot, 1024).ReinterpretCast<T>();
}

void leave_counter_mode() {
  SetMaskNorm();
  ResetMask();
}

TEST_F(RegisterState, AKernelWithoutAPipeNeedsInitSocState) {
  expect_warning(Check::register_state, kBare, [](bool mended) {
    if (mended) InitSocState();
    blame_next();
    Duplicate(ub_at(0), 1.0F, 64, 1, 1, 8);
    Duplicate(ub_at(0), 1.0F, 64, 1, 1, 8);
  });
  expect_warning(Check::register_state, kBare, [](bool mended) {
    SetMaskNorm();
    if (mended) ResetMask();
    blame_next();
    Duplicate<float, false>(ub_at(0), 1.0F, MASK_PLACEHOLDER, 1, 1, 8);
  });
  expect_warning(Check::register_state, kBare, [&](bool mended) {
    if (mended) TPipe().Destroy();
    const auto tile = loaded(x);
    blame_next();
    DataCopy(y.tensor(), tile, 64);
  });
}

TEST_F(RegisterState, ModesLeftOnForTheNextKernel) {
  const std::vector<std::pair<void (*)(Site), void (*)()>> modes = {
      {SetAtomicAdd<float>, [] { SetAtomicNone(); }},
      {SetMaskCount, leave_counter_mode},
      {[](Site site) { SetVectorMask<float>(8, site); }, [] { ResetMask(); }},
      {[](Site site) { SetCtrlSpr<48, 48>(0, site); }, [] { SetCtrlSpr<48, 48>(1); }}};
  for (const auto& mode : modes) {
    expect_warning(Check::register_state, {}, [&](bool mended) {
      TPipe pipe;
      blame_next();
      mode.first(Site::here());
      pipe.Init();  // Unlike the constructor, it resets nothing.
      if (mended) mode.second();
    });
  }
}

TEST_F(RegisterState, ANumberOfLanesIsNoCount) {
  const std::string text = expect_error(Check::register_state, {}, [](bool mended) {
    SetMaskCount();
    mended ? SetVectorMask<float, MaskMode::COUNTER>(6) : SetVectorMask<float>(6);
    blame_next();
    Duplicate<float, false>(ub_at(0), 1.0F, MASK_PLACEHOLDER, 1, 1, 8);
    leave_counter_mode();
  });
  EXPECT_THAT(text, HasSubstr("the count 63"));
}

TEST_F(RegisterState, RoutinesMadeOfMaskedCallsNeedNormalMode) {
  for (int call = 0; call < 5; ++call) {
    expect_error(Check::register_state, {}, [call](bool mended) {
      const auto a = zeros(0), b = zeros(1), work = zeros(2);
      const auto at = zeros<uint32_t>(3);
      const uint64_t bits[2] = {64, 0};
      if (!mended) SetMaskCount();
      if (call == 0) blame_next(__LINE__ - 1), Gather(a, b, at, 0, 65);
      if (call == 1) blame_next(__LINE__ - 1), CreateVecIndex(a, 0.0F, 20);
      if (call == 2) blame_next(__LINE__ - 1), ReduceMax(a, b, work, 100);
      if (call == 3) blame_next(__LINE__ - 1), Add(a, b, b, 200 / 4, 1, {});
      constexpr auto kMode = SELMODE::VSEL_TENSOR_TENSOR_MODE;
      if (call == 4) blame_next(__LINE__ - 1), Select(a, at, b, b, kMode, bits, 1, {});
      leave_counter_mode();
    });
  }
}

TEST_F(RegisterState, RoutinesLeaveTheirOwnMaskBehind) {
  const std::array masks = {"0x7 ", "0x1f ", "0x0 ", "0x3 ", "0x1 ", "0xffff "};
  for (std::size_t call = 0; call < masks.size(); ++call) {
    const std::string text = expect_warning(Check::register_state, {}, [call](bool mended) {
      const auto a = zeros(0), b = zeros(1), work = zeros(2);
      uint64_t kept = 0;
      if (call == 0) Gather(a, b, zeros<uint32_t>(3), 0, 131);
      if (call == 1) CreateVecIndex(a, 0.0F, 21);
      if (call == 2) GatherMask(a, b, uint8_t{2}, false, 0, {1, 1, 8, 0}, kept);
      if (call == 3) ReduceMin(a, b, work, 100);
      if (call == 4) ReduceMax(a, b, work, 256);
      if (call == 5) Arange(a, 0.0F, 1.0F, 75);
      if (mended) ResetMask();
      blame_next();
      Duplicate<float, false>(a, 1.0F, MASK_PLACEHOLDER, 1, 1, 8);
    });
    EXPECT_THAT(text, HasSubstr(masks[call]));
  }
}

TEST_F(RegisterState, SelectIgnoresIsSetMask) {
  expect_warning(Check::register_state, {}, [](bool mended) {
    const auto a = zeros(0), b = zeros(1);
    constexpr auto kMode = SELMODE::VSEL_CMPMASK_SPR;
    blame_next();
    Select<float, uint8_t, false>(a, zeros<uint8_t>(2), b, b, kMode, mended ? 64 : 0, 1, {});
  });
}

TEST_F(RegisterState, AComparisonKeepsCounterMode) {
  const auto findings = run([] {
    const auto a = zeros(0);
    const auto bits = zeros<uint8_t>(1);
    SetMaskCount();
    SetVectorMask<float, MaskMode::COUNTER>(70);
    Compare(bits, a, a, CMPMODE::EQ, 128);
    Duplicate<float, false>(a, 1.0F, MASK_PLACEHOLDER, 1, 1, 8);
    leave_counter_mode();
    EXPECT_EQ(a.GetValue(69), 1);
    EXPECT_EQ(a.GetValue(70), 0);
  });
  EXPECT_THAT(findings, testing::IsEmpty());
}

TEST(Precision, RsqrtAndReciprocalAreCoarse) {
  expect_warning(Check::precision, {}, [](bool mended) {
    blame_next();
    mended ? Sqrt(zeros(0), zeros(1), 64) : Rsqrt(zeros(0), zeros(1), 64);
  });
  expect_warning(Check::precision, {}, [](bool mended) {
    const auto a = zeros<half>(0);
    blame_next();
    mended ? Div(a, a, a, 64) : Reciprocal(a, a, 64);
  });
}

TEST(Precision, HalfArithmeticDoesNotMoveBfloat16) {
  expect_warning(Check::precision, {}, [](bool mended) {
    constexpr auto kMinusInfinity = static_cast<int16_t>(0xFF80);
    const auto bits = ub_at<int16_t>(0);
    const auto halves = bits.ReinterpretCast<half>();
    Duplicate(bits, kMinusInfinity, 64);
    blame_next();
    mended ? Adds(bits, bits, int16_t{0}, 64) : Adds(halves, halves, half(0), 64);
    EXPECT_EQ(bits.GetValue(63) == kMinusInfinity, mended);
  });
}

}  // namespace
}  // namespace tilecast_sim::test
