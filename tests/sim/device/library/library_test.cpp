#include <cmath>

#include "sim/support/bench.h"

namespace tilecast_sim::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr auto kChannelsLast = TransposeType::TRANSPOSE_NCHW2NHWC;

/// A 4 KiB tensor, the `slot`th in UB, whose first `count` elements are 0, `step`, 2 `step`...
template <class T = float>
LocalTensor<T> ramp(int slot, int count = 0, int step = 1) {
  const LocalTensor<T> tensor(TPosition::VECCALC, slot * 4096, 4096 / sizeof(T));
  for (int i = 0; i < count; ++i) tensor.SetValue(i, i * step);
  return tensor;
}

template <class T>
void expect_at(const LocalTensor<T>& tensor, std::initializer_list<std::pair<int, float>> values) {
  for (const auto& [index, value] : values)
    EXPECT_FLOAT_EQ(static_cast<float>(tensor.GetValue(index)), value) << "at " << index;
}

#define CLEAN(Name)                                          \
  void Name();                                               \
  TEST(Library, Name) { EXPECT_THAT(run(Name), IsEmpty()); } \
  void Name()
#define FAULT(check, ...) \
  EXPECT_THAT(run([] { __VA_ARGS__; }), ElementsAre(is_error(Check::check, __LINE__)))

CLEAN(BrcbFillsABlockWithEachElement) {
  Brcb(ramp(0), ramp(1, 11), 2, {1, 8});
  expect_at(ramp(0), {{7, 0}, {8, 1}, {87, 10}});
}

CLEAN(CopyCountsEachRepeatInCounterMode) {
  SetMaskCount();
  SetVectorMask<float, MaskMode::COUNTER>(70);
  Copy<float, false>(ramp(0), ramp(1, 16), MASK_PLACEHOLDER, 2, {1, 0, 9, 1});
  SetMaskNorm();
  expect_at(ramp(0), {{69, 5}, {72, 8}, {141, 13}});
  const uint64_t bits[2] = {0b1010, 0};
  Copy(ramp(0), ramp(1)[8], bits, 1, {1, 1, 8, 8});
  expect_at(ramp(0), {{0, 0}, {1, 9}, {2, 2}, {3, 11}});
}

CLEAN(GatherCountsBytes) {
  Gather(ramp<half>(0), ramp<half>(1, 600), ramp<uint32_t>(2, 200, 4), 6, 200);
  expect_at(ramp<half>(0), {{0, 3}, {199, 401}});
  Gather(ramp<half>(0), ramp<half>(1), ramp<uint32_t>(2), 0, 3, 2, 1);
  expect_at(ramp<half>(0), {{2, 4}, {3, 9}, {16, 256}});
  Gatherb(ramp(0), ramp(1, 128), ramp<uint32_t>(2, 8, 64), 1, {});
  expect_at(ramp(0), {{7, 7}, {8, 16}, {63, 119}});
}

CLEAN(GatherMaskPacks) {
  uint64_t kept = 0;
  GatherMask(ramp(0), ramp(1, 64), 4, false, 0, {1, 1, 8, 0}, kept);
  EXPECT_EQ(kept, 16U);
  expect_at(ramp(0), {{0, 1}, {15, 61}});
  GatherMask(ramp(0), ramp(1), ramp<uint32_t>(2, 2, 5), true, 40, {1, 1, 8, 0}, kept);
  EXPECT_EQ(kept, 2U);
  expect_at(ramp(0), {{0, 32}, {1, 34}});
  GatherMask(ramp(1), ramp(1), 7, true, 3, {1, 4, 1, 0}, kept);
  expect_at(ramp(1), {{2, 2}, {3, 8}, {11, 26}});
}

CLEAN(BroadcastAlongEitherAxis) {
  const uint32_t shape[] = {3, 8}, row[] = {1, 8}, ragged[] = {3, 5}, column[] = {3, 1};
  Broadcast<float, 2, 0>(ramp(0), ramp(1, 8), shape, row);
  expect_at(ramp(0), {{8, 0}, {23, 7}});
  Broadcast<float, 2, 1>(ramp(0), ramp(1), ragged, column);
  expect_at(ramp(0), {{4, 0}, {5, 1}, {14, 2}, {15, 7}});
}

CLEAN(Transposes) {
  Transpose(ramp<half>(0, 256), ramp<half>(0));
  expect_at(ramp<half>(0), {{1, 16}, {18, 33}});
  uint64_t dst[16], src[16];
  for (int i = 0; i < 16; ++i) {
    dst[i] = ramp(0).GetPhyAddr(8 * i);
    src[i] = ramp(1).GetPhyAddr(16 * i);
  }
  ramp(1, 256);
  TransDataTo5HD<float>(dst, src, {false, false, 2, 16, 1});
  expect_at(ramp(0), {{1, 16}, {9, 144}, {16, 1}, {129, 24}});
  ramp<uint8_t>(1, 1024);
  TransDataTo5HD<uint8_t>(dst, src, {true, false, 1, 0, 0});
  expect_at(ramp<uint8_t>(0), {{17, 64}, {50, 129}});
}

CLEAN(TransposePacksATensorOfAddresses) {
  const auto dst = ramp<uint64_t>(2), src = ramp<uint64_t>(3);
  const auto rows = ramp<half>(1, 256);
  for (int i = 0; i < 16; ++i) {
    dst.SetValue(i, ramp<half>(0).GetPhyAddr(16 * i));
    src.SetValue(i, rows.GetPhyAddr(16 * i));
  }
  TransDataTo5HD<half>(dst, src, {false, false, 1, 0, 0});
  expect_at(ramp<half>(0), {{1, 16}, {18, 33}});
  EXPECT_EQ(dst.GetValue(1), 0x0007'0006'0005'0004U);
  EXPECT_EQ(dst.GetValue(4), ramp<half>(0).GetPhyAddr(64));
}

CLEAN(TransposeMovesChannels) {
  Transpose(ramp(0), ramp(1, 48), ramp<uint8_t>(2), {2, 3, 2, 4, kChannelsLast});
  expect_at(ramp(0), {{0, 0}, {1, 8}, {2, 16}, {3, 1}, {23, 23}, {25, 32}});
  Transpose(ramp(3), ramp(0), ramp<uint8_t>(2), {2, 3, 2, 4, TransposeType::TRANSPOSE_NHWC2NCHW});
  expect_at(ramp(3), {{1, 1}, {10, 10}, {46, 46}});
  Transpose(ramp<uint16_t>(0), ramp<uint16_t>(1, 256), {},
            {0, 0, 16, 16, TransposeType::TRANSPOSE_ND2ND_B16});
  expect_at(ramp<uint16_t>(0), {{1, 16}});
}

CLEAN(TheInternalSetMaskSetsTheMask) {
  AscendCUtils::SetMask<float>(3);
  AscendCUtils::SetMask<float, false>(5);
  Adds<float, false>(ramp(0, 8), ramp(0), 10, MASK_PLACEHOLDER, 1, {});
  expect_at(ramp(0), {{2, 12}, {3, 3}});
  ResetMask();
}

CLEAN(DeQueWithoutATypeEmptiesTheQueue) {
  TPipe pipe;
  TQue<TPosition::VECOUT, 1> queue;
  pipe.InitBuffer(queue, 1, 32);
  auto tile = queue.AllocTensor<float>();
  queue.EnQue(tile);
  queue.DeQue();
  EXPECT_FALSE(queue.HasTensorInQue());
  queue.FreeTensor(tile);
}

TEST(Library, CountsAndFindsBits) {
  EXPECT_EQ(GetBitCount<0>(0xF0), 60);
  EXPECT_EQ(GetSFFValue<1>(0x50), 4);
  EXPECT_EQ(GetSFFValue<0>(~0ULL), -1);
  EXPECT_EQ(CountLeadingZero(0), 64);
  EXPECT_EQ(CountLeadingZero(5), 61);
  EXPECT_EQ(CountBitsCntSameAsSignBit(-4), 61);
  EXPECT_EQ(CountBitsCntSameAsSignBit(0), -1);
}

CLEAN(ReductionsReadOnlyTheirLanes) {
  ReduceSum(ramp(0)[1], ramp(1, 100), ramp(2), 100);
  EXPECT_EQ(GetAccVal<float>(), 4950);
  EXPECT_EQ(GetAccVal(), GetScalarBitcodeValue(4950.0F));
  ReduceMax(ramp(0)[2], ramp(1), ramp(2), 100, true);
  expect_at(ramp(0), {{1, 4950}, {2, 99}});
  EXPECT_EQ(ramp<uint32_t>(0).GetValue(3), 99U);
  WholeReduceMin(ramp(0), ramp(1), 4, 2, 1, 1, 8);
  expect_at(ramp(0), {{0, 0}, {2, 64}});
  BlockReduceSum(ramp(0), ramp(1), 1, 10, 1, 1, 8);
  expect_at(ramp(0), {{0, 28}, {1, 17}, {2, 64}});
  PairReduceSum(ramp(0), ramp(1), 1, 4, 1, 1, 8);
  expect_at(ramp(0), {{0, 1}, {1, 5}, {2, 64}});
}

CLEAN(SumsArePairwise) {
  const auto x = ramp<half>(1);
  for (int i = 0; i < 4; ++i) x.SetValue(i, i == 0 ? 2048 : 1);
  WholeReduceSum(ramp<half>(0), x, 4, 1, 1, 1, 8);
  expect_at(ramp<half>(0), {{0, 2050}});  // In order it would be 2048.
}

CLEAN(Maths) {
  Arange(ramp(1), 0.5F, 1.0F, 4);
  Round(ramp(0), ramp(1), 4);
  expect_at(ramp(0), {{0, 0}, {1, 2}, {2, 2}});
  Sin(ramp(0), ramp(1), ramp<uint8_t>(2), 4);
  expect_at(ramp(0), {{0, 0.47942554F}});
  Sigmoid(ramp(0), ramp(1));
  expect_at(ramp(0), {{0, 0.62245933F}});
  Power(ramp(0), ramp(1), 2.0F, 4);
  expect_at(ramp(0), {{1, 2.25F}});
  Power(ramp<int32_t>(0), 3, ramp<int32_t>(1, 20), 20);
  EXPECT_EQ(ramp<int32_t>(0).GetValue(19), 1162261467);
}

TEST(Library, Faults) {
  // clang-format off
  FAULT(bad_parameter, Brcb(ramp(0), ramp(0), 1, {}));
  FAULT(truncated, Brcb(ramp(0), ramp(1), 256, {}));
  FAULT(uninitialized, Brcb(ramp(0), ramp(1, 3), 1, {}); ramp(0).GetValue(24));
  FAULT(bad_parameter, Copy(ramp(0), ramp(1), 64, 1, {}));
  FAULT(out_of_bounds, Gather(ramp(0), ramp(1), ramp<uint32_t>(2, 2, 1 << 20), 0, 2));
  FAULT(bad_parameter, Gather(ramp(0), ramp(0), ramp<uint32_t>(2, 2, 4), 0, 2));
  FAULT(bad_parameter, uint64_t n; GatherMask(ramp(0), ramp(1), 8, false, 0, {}, n));
  FAULT(bad_parameter, uint32_t a[] = {2, 3}, b[] = {1, 3}; Broadcast<float, 2, 0>(ramp(0), ramp(1), a, b));
  FAULT(misaligned, Transpose(ramp<half>(0)[1], ramp<half>(1)));
  FAULT(uninitialized, ReduceSum(ramp(0), ramp(1, 9), ramp(2), 10); ramp(0).GetValue(0));
  FAULT(uninitialized, Sin(ramp(0), ramp(1, 8), ramp<uint8_t>(2, 8), 8); ramp(2).GetValue(0));
  FAULT(ub_overflow, TPipe p; TBuf<> b; p.InitBuffer(b, 196480); Sin(b.Get<float>(), b.Get<float>()[8], 8));
  FAULT(bad_parameter, Transpose(ramp(0), ramp(1), ramp<uint8_t>(2), {1, 3, 3, 3, kChannelsLast}));
  FAULT(bad_parameter, Transpose(ramp(0), ramp(0), ramp<uint8_t>(2), {1, 3, 2, 4, kChannelsLast}));
  FAULT(out_of_bounds, Transpose(ramp(0), ramp(1), ramp<uint8_t>(2), {1, 7, 2, 4, kChannelsLast}));
  FAULT(bad_parameter, Trap());
  // clang-format on
}

TEST(Library, FillsGlobalMemory) {
  const Gm<float> out(5000);
  EXPECT_THAT(run([&] {
                auto tensor = out.tensor();
                Fill(tensor, 5000, 2.0F);
              }),
              IsEmpty());
  EXPECT_THAT(out.values(), testing::Each(2.0F));
}

TEST(Library, TheUserWorkspaceFollowsTheSystemPart) {
  const Gm<uint8_t> memory(RESERVED_WORKSPACE + 32);
  auto* workspace = static_cast<uint8_t*>(memory.data());
  const auto kernel = [&] {
    EXPECT_EQ(GetUserWorkspace(workspace), workspace);
    SetSysWorkspace(workspace);
    EXPECT_EQ(GetUserWorkspace(workspace) - GetSysWorkSpacePtr(), 16 << 20);
  };
  EXPECT_THAT(run(kernel), IsEmpty());
}

TEST(Library, PrintfKnowsItsArguments) {
  testing::internal::CaptureStdout();
  AscendC::printf("%.1f %ld %x %s 5%% %s", half(1.5), -2, -1, "a", 7);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "1.5 -2 ffffffff a 5% %s");
}

}  // namespace
}  // namespace tilecast_sim::test
