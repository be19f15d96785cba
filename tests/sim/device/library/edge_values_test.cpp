// Values at the edge of half, and the lengths of views.
#include <cmath>

#include "sim/device/library/slots.h"

namespace tilecast_sim::test {
namespace {

using namespace AscendC;

float first_of(const LocalTensor<half>& tensor) { return tensor.GetValue(0); }

RUNS_CLEAN(EdgeValues, ReductionsOfHalfObeySaturation) {
  const auto src = holding<half>(0, std::vector<float>(256, 1));
  const auto dst = holding<half>(1);
  src.SetValue(0, -INFINITY);
  ReduceSum(dst, src, holding<half>(2), 128);
  EXPECT_EQ(first_of(dst), -INFINITY);
  SetSaturationFlag<SaturationMode::FLOAT>(true);
  WholeReduceSum(dst, src, 128, 1, 1, 1, 8);
  EXPECT_EQ(first_of(dst), -65376);
  src.SetValue(0, NAN);
  WholeReduceSum(dst, src, 128, 1, 1, 1, 8);
  EXPECT_EQ(first_of(dst), 126);
  Sum(dst, src, {1, 128, 128});
  EXPECT_EQ(first_of(dst), 126);
  WholeReduceMax(dst, src, 128, 1, 1, 1, 8);
  EXPECT_EQ(first_of(dst), 0);
  ReduceMax(dst, src, holding<half>(2), 256);
  EXPECT_EQ(first_of(dst), 1);
  SetSaturationFlag<SaturationMode::FLOAT>(false);
}

RUNS_CLEAN(EdgeValues, TheProductOfAMultiplyAddOverflowsByItself) {
  const auto largest = holding<half>(0, {65504});
  const auto sum = holding<half>(1, {-INFINITY});
  MulAddDst(sum, largest, largest, 1);
  EXPECT_TRUE(std::isnan(first_of(sum)));
  sum.SetValue(0, -65504);
  AscendCUtils::SetOverflow(0);
  Axpy(sum, largest, half(65504), 1);
  AscendCUtils::SetOverflow(1);
  EXPECT_EQ(first_of(sum), 0);
}

RUNS_CLEAN(EdgeValues, ArangeWritesWholeBlocksBeyondTheFirst) {
  const auto dst = holding(0, std::vector<float>(24, -1));
  Arange(dst, 0.0F, 2.0F, 5);
  EXPECT_EQ(dst.GetValue(5), -1);
  Arange(dst, 0.0F, 2.0F, 9);
  EXPECT_EQ(dst.GetValue(15), 30);
  EXPECT_EQ(dst.GetValue(16), -1);
}

RUNS_CLEAN(EdgeValues, LengthsOfViews) {
  auto whole = holding(0, {1, 2, 3});
  LocalTensor<int32_t> moved;
  moved.SetAddrWithOffset(whole, 2);
  EXPECT_EQ(moved.GetValue(0), 0x40400000);
  whole.SetBufferLen(96);
  EXPECT_EQ(whole.GetSize(), 24U);
  GlobalTensor<float> global;
  global.SetGlobalBuffer(nullptr, 100);
  EXPECT_EQ(global[30].GetSize(), 100U);
}

}  // namespace
}  // namespace tilecast_sim::test
