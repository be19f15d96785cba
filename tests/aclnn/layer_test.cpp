// What a hand-written op_api/ layer calls.
#include "aclnn/opdev/aicpu/aicpu_task.h"
#include "aclnn_kernels/cast.h"
#include "aclnn_kernels/common/op_error_check.h"
#include "aclnn_kernels/contiguous.h"
#include "aclnn_kernels/reshape.h"
#include "aclnn_kernels/slice.h"
#include "aclnn_kernels/transpose.h"
#include "fixture.h"

namespace tilecast_sim {
namespace {

using Body = std::function<const aclTensor*(aclOpExecutor*)>;

/// Phase one of a layer that stores what `body` gives.
aclnnStatus layer(const Body& body, const aclTensor* out, uint64_t* workspaceSize,
                  aclOpExecutor** executor) {
  L2_DFX_PHASE_1(layer, DFX_IN(), DFX_OUT(out));
  auto owner = CREATE_EXECUTOR();
  const aclTensor* result = body(owner.get());
  CHECK_RET(result != nullptr, kInvalid);
  OP_CHECK_SHAPE_NOT_EQUAL(out, result, return kInvalid);
  result = l0op::Cast(result, out->GetDataType(), owner.get());
  CHECK_RET(l0op::ViewCopy(result, out, owner.get()) != nullptr, kInvalid);
  *workspaceSize = owner->GetWorkspaceSize();
  owner.ReleaseTo(executor);
  return ACLNN_SUCCESS;
}

const aclTensor* product(const aclTensor* a, const aclTensor* b, aclOpExecutor* executor) {
  aclTensor* y = executor->AllocTensor(a->GetDataType(), ge::FORMAT_ND, ge::FORMAT_ND);
  CHECK_RET(INFER_SHAPE(Mul, OP_INPUT(a, b), OP_OUTPUT(y)) == ACLNN_SUCCESS, nullptr);
  CHECK_RET(ADD_TO_LAUNCHER_LIST_AICORE(Mul, OP_INPUT(a, b), OP_OUTPUT(y)) == 0, nullptr);
  return y;
}

const aclIntArray* ints(const Shape& values, aclOpExecutor* executor) {
  return executor->AllocIntArray(values.data(), values.size());
}

using Layer = Aclnn;

TEST_F(Layer, ChainsCopiesAndStandInsOnEitherBackEnd) {
  const aclTensor* transposed =
      tensor(kI32, {2, 3}, upload<std::int32_t>({0, 1, 4, 2, 5, 3, 6}), {1, 2}, 1);
  const auto body = [&](aclOpExecutor* executor) {
    const aclTensor* x = l0op::Cast(l0op::Contiguous(transposed, executor), ge::DT_FLOAT, executor);
    return product(x, executor->ConvertToTensor(real(0.5F), ge::DT_FLOAT), executor);
  };
  for (const char* backend : {"cpu", "sim"}) {
    setenv("TILECAST_BACKEND", backend, 1);
    const aclTensor* gapped = tensor(kF32, {2, 3}, upload(Floats(7, -1)), {4, 1});
    ASSERT_EQ(run(layer, body, gapped), 0) << recent_message();
    EXPECT_THAT(read(gapped), ElementsAre(0.5, 1, 1.5, -1, 2, 2.5, 3)) << backend;
  }
}

TEST_F(Layer, ReshapesTransposesAndSlices) {
  const aclTensor* x = floats({6}, {1, 2, 3, 4, 5, 6});
  const aclTensor* out = floats({2, 2}, Floats(4));
  const auto body = [&](aclOpExecutor* executor) {
    const aclTensor* y = l0op::Reshape(x, ints({2, -1}, executor), executor);
    y = l0op::Transpose(y, ints({-1, 0}, executor), executor);
    return l0op::Slice(y, ints({1, 0}, executor), ints({-1, 2}, executor), executor);
  };
  ASSERT_EQ(run(layer, body, out), 0) << recent_message();
  EXPECT_THAT(read(out), ElementsAre(2, 5, 3, 6));
}

TEST_F(Layer, LaunchesByNameTakeIndicesFromHostTensors) {
  const aclTensor* x = floats({2, 3}, {1, 2, 3, 4, 5, 6});
  const aclTensor* out = floats({1, 2}, Floats(2));
  const auto body = [&](aclOpExecutor* executor) {
    const auto host = [&](const Shape& values) {
      return executor->ConvertToTensor(ints(values, executor), ge::DT_INT32);
    };
    const aclTensor* y = executor->AllocTensor(ge::DT_FLOAT, ge::FORMAT_ND, ge::FORMAT_ND);
    INFER_SHAPE(Transpose, OP_INPUT(x, host({1, 0})), OP_OUTPUT(y));
    ADD_TO_LAUNCHER_LIST_AICORE(Transpose, op::AI_CORE, OP_INPUT(x, host({1, 0})), OP_OUTPUT(y));
    const aclTensor* z = executor->AllocTensor({1, 2}, ge::DT_FLOAT);
    ADD_TO_LAUNCHER_LIST_AICORE(Slice, OP_INPUT(y, host({2, 0}), host({1, 2})), OP_OUTPUT(z));
    return z;
  };
  ASSERT_EQ(run(layer, body, out), 0) << recent_message();
  EXPECT_THAT(read(out), ElementsAre(3, 6));
}

TEST_F(Layer, CastWrapsIntegersAndTruncatesFloats) {
  const aclTensor* out = tensor(ACL_INT8, {2}, allocate(2));
  const aclTensor* x = tensor(kI32, {2}, upload<std::int32_t>({257, -129}));
  const auto body = [&](aclOpExecutor* /*executor*/) { return x; };
  ASSERT_EQ(run(layer, body, out), 0);
  EXPECT_THAT(read<std::int8_t>(out), ElementsAre(1, 127));
  x = floats({2}, {2.9F, -2.9F});
  ASSERT_EQ(run(layer, body, out), 0);
  EXPECT_THAT(read<std::int8_t>(out), ElementsAre(2, -2));
}

TEST_F(Layer, AListOfBoolsBecomesATensor) {
  const aclTensor* out = floats({2}, {7, 7});
  const op::FVector<bool> flags = {false, true};
  const auto body = [&](aclOpExecutor* executor) {
    return executor->ConvertToTensor(flags.data(), flags.size(), ge::DT_BOOL);
  };
  ASSERT_EQ(run(layer, body, out), 0);
  EXPECT_THAT(read(out), ElementsAre(0, 1));
}

TEST_F(Layer, ARepeatableExecutorFollowsItsTensors) {
  aclTensor* x = floats({2}, {2, 3});
  const aclTensor* out = floats({2}, Floats(2));
  aclOpExecutor* made = nullptr;
  ASSERT_EQ(layer([&](aclOpExecutor* it) { return product(x, x, it); }, out, &bytes_, &made), 0);
  ASSERT_EQ(aclSetAclOpExecutorRepeatable(made), 0);
  EXPECT_EQ(CommonOpExecutorRun(nullptr, 0, made, stream_), 0);
  EXPECT_THAT(read(out), ElementsAre(4, 9));
  EXPECT_EQ(aclSetInputTensorAddr(made, 0, x, upload(Floats{4, 5})), 0);
  EXPECT_EQ(CommonOpExecutorRun(nullptr, 0, made, stream_), 0);
  EXPECT_THAT(read(out), ElementsAre(16, 25));
  EXPECT_EQ(aclDestroyAclOpExecutor(made), 0);
}

TEST_F(Layer, RefusalsSayWhatIsWrong) {
  const aclTensor* x = floats({2, 3}, Floats(6));
  const auto refusal = [&](const Body& body) {
    EXPECT_EQ(plan(layer, body, x), kInvalid);
    return recent_message();
  };
  EXPECT_THAT(refusal([&](auto* it) { return l0op::Reshape(x, ints({6}, it), it); }),
              HasSubstr("out has shape [2, 3], but needs [6]"));
  EXPECT_THAT(refusal([&](auto* it) {
                return l0op::Reshape(x, ints({4, -1}, it), it);
              }),
              HasSubstr("6 elements cannot have shape [4, -1]"));
  EXPECT_THAT(refusal([&](auto* it) {
                return l0op::Reshape(x, ints({-2, -3}, it), it);
              }),
              HasSubstr("6 elements cannot have shape [-2, -3]"));
  EXPECT_THAT(refusal([&](auto* it) {
                return l0op::Transpose(x, ints({0, 0}, it), it);
              }),
              HasSubstr("no permutation"));
  EXPECT_THAT(refusal([&](auto* it) {
                return l0op::Slice(x, ints({0, 2}, it), ints({2, 2}, it), it);
              }),
              HasSubstr("leaves axis 1"));
  EXPECT_THAT(refusal([&](auto* it) {
                return product(x, floats({2}, {1, 2}), it);
              }),
              HasSubstr("do not broadcast"));
}

TEST_F(Layer, ALaunchThatNothingServesFailsPhaseTwoIfItsStatusIsIgnored) {
  const aclTensor* x = floats({1}, {1});
  const aclTensor* out = floats({1}, {7});
  const auto body = [&](aclOpExecutor* executor) {
    ADD_TO_LAUNCHER_LIST_AICPU(Zeta, OP_ATTR_NAMES(), OP_INPUT(x), OP_OUTPUT(x));
    return x;
  };
  EXPECT_EQ(run(layer, body, out), ACLNN_ERR_INNER_FIND_KERNEL_ERROR);
  EXPECT_THAT(recent_message(), HasSubstr("not simulated"));
  EXPECT_THAT(read(out), ElementsAre(7));
}

TEST(LayerTypes, PromoteAsInPyTorch) {
  using namespace ge;
  const std::vector<std::array<DataType, 3>> table = {
      {DT_FLOAT16, DT_BF16, DT_FLOAT},    {DT_INT8, DT_UINT8, DT_INT16},
      {DT_INT64, DT_FLOAT16, DT_FLOAT16}, {DT_BOOL, DT_UINT8, DT_UINT8},
      {DT_UINT8, DT_INT32, DT_INT32},     {DT_DOUBLE, DT_COMPLEX64, DT_COMPLEX128},
      {DT_UINT32, DT_INT32, DT_UNDEFINED}};
  for (const auto& [a, b, result] : table) {
    EXPECT_EQ(op::PromoteType(a, b), result);
    EXPECT_EQ(op::PromoteType(b, a), result);
  }
  EXPECT_TRUE(op::CanCast(DT_DOUBLE, DT_FLOAT16));
  EXPECT_FALSE(op::CanCast(DT_FLOAT16, DT_INT64));
}

}  // namespace
}  // namespace tilecast_sim
