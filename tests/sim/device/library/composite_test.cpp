// Slices, lists, labels, fused casts, reductions along an axis, and the values of the maths
// library.
#include "kernel_operator_list_tensor_intf.h"
#include "sim/device/library/slots.h"
#include "tiling/tiling_api.h"

namespace tilecast_sim::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::IsEmpty;

template <class T>
void expect_start(const LocalTensor<T>& tensor, const std::vector<float>& values, TILECAST_HERE) {
  for (std::size_t i = 0; i < values.size(); ++i)
    EXPECT_FLOAT_EQ(tensor.GetValue(i), values[i]) << "at " << i << ", line " << site.position();
}

TEST(Composite, SlicesGoInAndOut) {
  const Gm<float> in(counting<float>(3 * 87));
  const Gm<float> out(std::vector<float>(3 * 87, -1));
  const auto kernel = [&] {
    const SliceInfo spread[] = {{16, 70, 7, 3, 87}, {0, 2, 1, 1, 3}};
    const SliceInfo packed[] = {{0, 47, 0, 3, 48}, {0, 1, 0, 1, 2}};
    auto local = holding(0);
    DataCopy(local, in.tensor(), packed, spread, 2);
    PipeBarrier<PIPE_ALL>();
    expect_start(local[23], {39, 47});
    expect_start(local[47], {70, 190});
    const uint32_t local_shape[] = {48, 2}, global_shape[] = {87, 3};
    auto global = out.tensor();
    local.SetShapeInfo({2, local_shape});
    global.SetShapeInfo({2, global_shape});
    EXPECT_EQ(GetShapeSize(global.GetShapeInfo()), 261U);
    const SliceInfo unsized[] = {{0, 47, 0, 3}, {0, 1, 0, 1}};
    const SliceInfo to_last_start[] = {{16, 47, 7, 3, 87}, {0, 2, 1, 1, 3}};
    DataCopy(global, local, to_last_start, unsized, 2);
  };
  EXPECT_THAT(run(kernel), IsEmpty());
  const std::vector<float> values = out.values();
  for (int i = 0; i < 3 * 87; ++i) {
    const int column = i % 87;
    const bool is_copied = i / 87 != 1 && column >= 16 && column <= 70 && (column - 16) % 31 < 24;
    EXPECT_EQ(values[i], is_copied ? i : -1);
  }
}

TEST(Composite, ListsGiveAddressesAndShapes) {
  const Gm<float> first(counting<float>(6));
  const Gm<float> second(counting<float>(4, 10));
  const Gm<uint64_t> list({56, 2, 2, 3, 2 | 1ULL << 32, 4, 1,
                           reinterpret_cast<uint64_t>(first.data()),
                           reinterpret_cast<uint64_t>(second.data())});
  const auto kernel = [&] {
    const ListTensorDesc tensors(list.data(), 72, 2);
    EXPECT_EQ(tensors.GetSize(), 2U);
    EXPECT_EQ(tensors.GetDataPtr<float>(0), first.data());
    uint64_t sizes[2];
    TensorDesc<float> desc;
    desc.SetShapeAddr(sizes);
    tensors.GetDesc(desc, 1);
    EXPECT_THAT(sizes, ElementsAre(4, 1));
    EXPECT_EQ(desc.GetDataObj().GetValue(3), 13);
  };
  EXPECT_THAT(run(kernel), IsEmpty());
  // clang-format off
  FINDS(is_error, bad_parameter, ListTensorDesc(list.data()).GetDataPtr<float>(2));
  FINDS(is_error, bad_parameter, ListTensorDesc(list.data(), 72, 3));
  FINDS(is_error, bad_parameter, TensorDesc<float> desc; ListTensorDesc(list.data()).GetDesc(desc, 0));
  // clang-format on
}

RUNS_CLEAN(Composite, ATagPassesThroughItsQueueAndTheStackFollowsIt) {
  TPipe pipe;
  TQue<TPosition::VECIN, 1> queue;
  pipe.InitBuffer(queue, 2, 512);
  auto tensor = queue.AllocTensor<float>();
  tensor.SetUserTag(10);
  queue.EnQue(tensor);
  auto same = queue.DeQue<float>();
  EXPECT_EQ(same.GetUserTag(), 10);
  queue.FreeTensor(same);
  LocalTensor<int16_t> rest;
  EXPECT_TRUE((PopStackBuffer<int16_t, TPosition::LCM>(rest)));
  EXPECT_EQ(static_cast<uint32_t>(rest.GetPhyAddr()), 1024U);
  Duplicate<int16_t>(rest, 1, rest.GetSize());
}

RUNS_CLEAN(Composite, FusedCasts) {
  const auto a = holding<half>(1, {1, 1, 3, 100}), b = holding<half>(2, {0, 0.5, -4, 100});
  AddReluCast(holding<int8_t>(0), a, b, 4);
  expect_start(holding<int8_t>(0), {1, 2, 0, 127});
  MulCast(holding<int8_t>(0), a, b, 4, 1, {1, 1, 1, 4, 8, 8});
  expect_start(holding<int8_t>(0), {0, 0, -12, 127});
  MulCast(holding<uint8_t>(0), a, b, 4);
  expect_start(holding<uint8_t>(0), {0, 0, 0, 255});
  SubReluCast(holding<half>(0), holding(1, {2, 3}), holding(2, {0.5, 4}), 2);
  expect_start(holding<half>(0), {1.5, 0});
  SubReluCast(holding<int8_t>(0), holding<int16_t>(1, {300, 3, 9}), holding<int16_t>(2, {1, 4, 2}),
              3);
  expect_start(holding<int8_t>(0), {127, 0, 7});
  SetDeqScale(half(0.25));
  AddDeqRelu(holding<half>(0), holding<int32_t>(1, {70, -36}), holding<int32_t>(2, {19, 33}), 2);
  expect_start(holding<half>(0), {22.25, 0});
}

RUNS_CLEAN(Composite, ReductionsAlongAnAxisSkipThePadding) {
  const auto matrix = holding(1, {1, 5, 3});
  for (int i = 0; i < 3; ++i) matrix.SetValue(8 + i, 4 + i * i);
  Sum(holding(0), matrix, {2, 8, 3});
  expect_start(holding(0), {9, 17});
  const uint32_t shape[] = {2, 3};
  ReduceSum<float, Pattern::Reduce::RA>(holding(0), matrix, shape, true);
  expect_start(holding(0), {5, 10, 11});
  ReduceMax<float, Pattern::Reduce::AR>(holding(0), matrix, holding<uint8_t>(2), shape, true);
  expect_start(holding(0), {5, 8});
  ReduceMin<float, Pattern::Reduce::RA, true>(holding(0), matrix, shape, true);
  expect_start(holding(0), {1, 5, 3});
  uint32_t most = 0, least = 0;
  uint32_t tensors = 0, extra = 1;
  GetSinTmpBufferFactorSize(4, tensors, extra);
  GetSinMaxMinTmpSize(ge::Shape({1024}), 4, false, most, least);
  EXPECT_EQ(tensors * 4096 + extra, most);
  GetSumMaxMinTmpSize(1000, 4, false, most, least);
  Sum(holding(0), holding(1, counting<float>(1000)),
      LocalTensor<uint8_t>(TPosition::VECCALC, 8192, least), {1, 1000, 1000});
  expect_start(holding(0), {499500});
}

RUNS_CLEAN(Composite, ACopyMayMoveDataDownOverItself) {
  const auto tensor = holding(0, counting<float>(64));
  DataCopy(tensor, tensor, 64);
  DataCopy(tensor, tensor[8], 56);
  expect_start(tensor[54], {62, 63, 56});
  DataCopy(tensor[8], tensor, {4, 1, 1, 1});
  expect_start(tensor[24], {24});
}

// The values are PyTorch's.
RUNS_CLEAN(Composite, EveryFunctionHasItsValue) {
#define VALUE(Name, x, y)                \
  Name(holding(0), holding(1, {x}), 1U); \
  expect_start(holding(0), {y})
  VALUE(Acos, 0.5, 1.04719755);
  VALUE(Acosh, 1.5, 0.96242365);
  VALUE(Asin, 0.5, 0.523598776);
  VALUE(Asinh, 0.5, 0.481211825);
  VALUE(Atan, 0.5, 0.463647609);
  VALUE(Atanh, 0.5, 0.549306144);
  VALUE(Ceil, -1.5, -1);
  VALUE(Cos, 0.5, 0.877582562);
  VALUE(Cosh, 0.5, 1.12762597);
  VALUE(Erf, 0.5, 0.520499878);
  VALUE(Erfc, 0.5, 0.479500122);
  VALUE(FasterGelu, 0.5, 0.35038844);
  VALUE(FasterGeluV2, 0.5, 0.35534738);
  VALUE(Floor, -1.5, -2);
  VALUE(Frac, -1.25, -0.25);
  VALUE(Gelu, 0.5, 0.34571401);
  VALUE(Lgamma, 0.5, 0.572364943);
  VALUE(Log, 0.5, -0.693147181);
  VALUE(Log10, 0.5, -0.301029996);
  VALUE(Log2, 3, 1.5849625);
  VALUE(Sign, -3, -1);
  VALUE(Silu, 0.5, 0.311229666);
  VALUE(Sinh, 0.5, 0.521095305);
  VALUE(Tan, 0.5, 0.54630249);
  VALUE(Tanh, 0.5, 0.462117157);
  VALUE(Trunc, -1.75, -1);
#undef VALUE
  Exp<float, 10>(holding(0), holding(1, {1}), holding<uint8_t>(2), 1);
  expect_start(holding(0), {2.7182817});
  Exp<float, 0>(holding(0, {-1}), holding(0), 1);
  expect_start(holding(0), {0.36787944});
  ClampMax(holding(0), holding(1, {1, 3}), 2.0F, 2);
  expect_start(holding(0), {1, 2});
  ClampMin(holding(0), holding(1), 2.0F, 2);
  expect_start(holding(0), {2, 3});
  Fmod(holding(0), holding(1, {-7.5}), holding(2, {2}), 1);
  expect_start(holding(0), {-1.5});
  Swish(holding(0), holding(1, {0.5}), 1, 2.0F);
  expect_start(holding(0), {0.36552929});
  Xor(holding<int16_t>(0), holding<int16_t>(1, {12, -1}), holding<int16_t>(2, {10, 5}), 2);
  expect_start(holding<int16_t>(0), {6, -6});
  EXPECT_EQ(GetScalarBitcodeValue(half(1)), 0x3C00U);
}

TEST(Composite, Faults) {
  const Gm<float> in(counting<float>(64));
  const SliceInfo whole[] = {{0, 15, 0, 1}}, ragged[] = {{0, 12, 0, 1}}, gapped[] = {{0, 18, 3, 1}};
  const uint32_t shape[9] = {2, 8};
  // clang-format off
  FINDS(is_error, bad_parameter, DataCopy(holding(0), in.tensor(), whole, ragged));
  FINDS(is_error, bad_parameter, DataCopy(holding(0), in.tensor(), gapped, whole));
  FINDS(is_error, bad_parameter, DataCopy(holding(0), in.tensor(), whole, whole, 9));
  FINDS(is_error, bad_parameter, DataCopy(holding(0)[8], holding(0), 16));
  FINDS(is_error, bad_parameter, DataCopy(holding(0), holding(0), {3, 1, 0, 1}));
  FINDS(is_error, bad_parameter, ShapeInfo(9, shape, 2, shape, DataFormat::ND));
  FINDS(is_error, bad_parameter, holding(0).SetUserTag(1));
  FINDS(is_error, bad_parameter, AddDeqRelu(holding<half>(0), holding<int32_t>(1), holding<int32_t>(2), 8));
  FINDS(is_error, bad_parameter, Sum(holding(0), holding(1), {2, 3, 3}));
  FINDS(is_error, bad_parameter, Sum(holding(0), holding(0), {2, 8, 3}));
  FINDS(is_error, uninitialized, Sum(holding(0), holding(1, {1, 2}), {1, 8, 3}); holding(0).GetValue(0));
  FINDS(is_error, uninitialized, ReduceSum<float, Pattern::Reduce::RA, true>(holding(0), holding(1, counting<float>(16)), shape, true); holding(1).GetValue(0));
  FINDS(is_error, ub_overflow, TPipe p; TBuf<> b; p.InitBuffer(b, 196608); LocalTensor<half> t; PopStackBuffer<half, TPosition::LCM>(t));
  // clang-format on
}

}  // namespace
}  // namespace tilecast_sim::test
