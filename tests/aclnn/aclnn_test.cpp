#include <cmath>
#include <cstdlib>

#include "aclnnop/aclnn_add.h"
#include "aclnnop/aclnn_fused_mul_add_add.h"
#include "aclnnop/level2/aclnn_addr.h"
#include "aclnnop/level2/aclnn_mul.h"
#include "aclnnop/level2/aclnn_s_where.h"
#include "fixture.h"

namespace tilecast_sim {
namespace {

constexpr auto kAdd = aclnnAddGetWorkspaceSize;
constexpr auto kAdds = aclnnAddsGetWorkspaceSize;
constexpr auto kInplaceAdd = aclnnInplaceAddGetWorkspaceSize;
constexpr auto kInplaceAdds = aclnnInplaceAddsGetWorkspaceSize;
constexpr auto kWhere = aclnnSWhereGetWorkspaceSize;
constexpr auto kAddr = aclnnAddrGetWorkspaceSize;
constexpr auto kInplaceAddr = aclnnInplaceAddrGetWorkspaceSize;
constexpr auto kFused = aclnnFusedMulAddAddGetWorkspaceSize;

TEST_F(Aclnn, AddGivesTheVendorsStatuses) {
  struct Row {
    aclTensor* self;
    aclTensor* other;
    aclScalar* alpha;
    int status;
    aclTensor* out = nullptr;  ///< Like self, and then the in-place form is tried too.
  };
  const auto small = [&](aclDataType type) { return tensor(type, {2, 3}); };
  const auto same = [](aclTensor* both, aclScalar* alpha, int status) {
    return Row{both, both, alpha, status};
  };
  std::vector<Row> rows = {
      same(small(kF32), real(1), 0),
      same(small(kF16), real(1.2F), 0),
      {tensor(kI64, {2, 3, 4, 5}), tensor(kI64, {4, 5}), whole(5), 0},
      {tensor(kF32, {6, 3}), tensor(kF32, {2, 5, 6, 3}), whole(1), 0, tensor(kF32, {2, 5, 6, 3})},
      {tensor(kF32, {7, 9, 11, 3, 4, 6, 9}), tensor(kI32, {7, 9, 11, 3, 4, 6, 1}), real(2.5), 0},
      {small(kF16), small(kF16), real(1), 0, small(kF32)},
      {small(kI32), small(kI32), whole(1), 0, small(kI64)},
      {small(kF32), small(kF16), real(1), 0},
      same(tensor(kF32, {5, 4}, nullptr, {1, 5}), real(1), 0),
      {tensor(kI32, {7, 0, 6}), tensor(kI32, {7, 1, 6}), whole(1), 0},
      same(tensor(kF32, Shape(9, 2)), real(1), kInvalid),
      same(small(ACL_UINT32), whole(1), kInvalid),
      same(small(ACL_COMPLEX64), whole(1), kInvalid),
      same(small(kI32), real(5.9F), kInvalid),
      same(small(ACL_INT8), whole(300), kInvalid),
      same(tensor(kF32, {-1}), real(1), kInvalid),
      same(tensor(kF32, {2}, nullptr, {0}), real(1), kInvalid),
      {tensor(kF32, {10, 5, 2, 10}), tensor(kF32, {10, 5, 5, 10}), real(1), kInvalid},
      {tensor(kF32, {10, 5, 5, 10}), tensor(kF32, {10, 5, 5, 10}), real(1), kInvalid,
       tensor(kF32, {10, 5, 10, 5})},
      {small(kF32), small(kF32), real(1), kInvalid, small(kI32)},
      {tensor(kF32, {6, 3}), tensor(kF32, {2, 5, 6, 3}), real(1), kInvalid}};
  for (const aclDataType type : {kF16, kI32, ACL_INT8, ACL_UINT8, ACL_BOOL})
    rows.push_back(same(small(type), whole(2), 0));
  for (const aclFormat format :
       {ACL_FORMAT_NCHW, ACL_FORMAT_NHWC, ACL_FORMAT_NDHWC, ACL_FORMAT_NCDHW})
    rows.push_back(same(tensor(kF32, {2, 3}, nullptr, {}, 0, format), real(1), 0));
  for (const Row& row : rows) {
    SCOPED_TRACE(&row - rows.data());
    EXPECT_EQ(plan(kAdd, row.self, row.other, row.alpha, row.out ? row.out : row.self), row.status);
    if (row.out != nullptr) continue;
    EXPECT_EQ(plan(kInplaceAdd, row.self, row.other, row.alpha), row.status);
  }
}

TEST_F(Aclnn, AddsGivesTheVendorsStatuses) {
  aclScalar* two = whole(2);
  aclTensor* bools = tensor(ACL_BOOL, {2, 3});
  for (aclTensor* self : {tensor(kF32, {2, 3}), tensor(kI32, {2, 3}), tensor(kF32, {1, 2, 0, 5})}) {
    EXPECT_EQ(plan(kAdds, self, two, two, self), 0);
    EXPECT_EQ(plan(kInplaceAdds, self, two, two), 0);
  }
  EXPECT_EQ(plan(kAdds, bools, scalar(ACL_BOOL, false), two, bools), 0);
  EXPECT_EQ(plan(kInplaceAdds, bools, scalar(ACL_BOOL, false), two), 0);
  EXPECT_EQ(plan(kAdds, bools, scalar(ACL_BOOL, true), two, tensor(kF16, {2, 3})), 0);
  aclScalar* wide = scalar(ACL_DOUBLE, 2.0);
  EXPECT_EQ(plan(kAdds, tensor(kI64, {2}), wide, wide, tensor(kF32, {2})), 0);
  aclTensor* deep = tensor(kF32, Shape(9, 2));
  EXPECT_EQ(plan(kAdds, deep, two, two, deep), kInvalid);
  EXPECT_EQ(plan(kInplaceAdds, deep, two, two), kInvalid);
  EXPECT_EQ(plan(kAdds, tensor(kF32, {10, 5}), two, two, tensor(kF32, {10, 1})), kInvalid);
  EXPECT_EQ(plan(kAdds, tensor(kF32, {6, 3}), two, two, tensor(kF32, {2, 5, 6, 3})), kInvalid);
  EXPECT_EQ(plan(kInplaceAdds, tensor(ACL_UINT8, {2}), whole(256), two), kInvalid);
  EXPECT_EQ(plan(kInplaceAdds, tensor(kI32, {2}), real(1), two), kInvalid);
}

TEST_F(Aclnn, ANullOutranksABadType) {
  for (int null = 0; null < 4; ++null) {
    const auto t = [&](int at) { return at == null ? nullptr : tensor(ACL_UINT32, {2}); };
    const auto good = [&](int at) { return at == null ? nullptr : tensor(kF32, {2}); };
    const auto s = [&](int at) { return at == null ? nullptr : scalar(ACL_UINT32, 1U); };
    EXPECT_EQ(plan(kAdd, t(0), t(1), s(2), t(3)), kNull);
    EXPECT_EQ(plan(kAdds, t(0), s(1), s(2), t(3)), kNull);
    EXPECT_EQ(plan(kWhere, t(0), t(1), t(2), t(3)), kNull);
    EXPECT_EQ(plan(kAddr, t(0), t(1), t(2), nullptr, nullptr, t(3)), kNull);
    EXPECT_EQ(plan(kFused, t(0), t(1), t(2), t(3), t(4)), kNull);
    if (null == 3) continue;
    EXPECT_EQ(plan(kInplaceAdd, good(0), good(1), s(2)), kNull);
    EXPECT_EQ(plan(kInplaceAdds, t(0), s(1), s(2)), kNull);
  }
  aclTensor* x = tensor(kF32, {2});
  EXPECT_EQ(plan(kInplaceAdd, x, tensor(kF32, {3}), nullptr), kInvalid);
  EXPECT_EQ(kAdd(x, x, real(1), x, &bytes_, nullptr), kNull);
  EXPECT_EQ(recent_message(), "aclnnAddGetWorkspaceSize: executor is null");
}

TEST_F(Aclnn, WhereGivesTheVendorsStatuses) {
  const auto where = [&](aclDataType type, const Shape& shape, aclDataType out) {
    return plan(kWhere, tensor(ACL_BOOL, shape), tensor(type, shape), tensor(type, shape),
                tensor(out, shape));
  };
  for (const aclDataType type : {kF32, kF16, kI32, kI64}) EXPECT_EQ(where(type, {4, 2}, type), 0);
  EXPECT_EQ(where(kF32, {2, 3, 4}, kF32), 0);
  EXPECT_EQ(where(kF32, {4, 0}, kF32), 0);
  EXPECT_EQ(where(kF32, Shape(10, 2), kF32), kInvalid);
  EXPECT_EQ(where(ACL_UINT64, {2}, ACL_UINT64), kInvalid);
  EXPECT_EQ(where(ACL_BOOL, {2}, kF32), ACLNN_ERR_INNER_NULLPTR);
  aclTensor* x = tensor(kF32, {2});
  EXPECT_EQ(plan(kWhere, x, x, x, x), kInvalid);
  EXPECT_THAT(recent_message(), HasSubstr("condition must be bool or u8, but is f32"));
}

TEST_F(Aclnn, AddrGivesTheVendorsStatuses) {
  const auto addr = [&](aclDataType type, const Shape& self, const Shape& vec1, const Shape& vec2,
                        aclScalar* factor) {
    return plan(kAddr, tensor(type, self), tensor(type, vec1), tensor(type, vec2), factor, factor,
                tensor(type, {4, 3}));
  };
  for (const aclDataType type : {kF16, ACL_BF16, kF32, ACL_INT8, kI32, kI64, ACL_UINT8, ACL_BOOL})
    EXPECT_EQ(addr(type, {4, 3}, {4}, {3}, whole(1)), 0);
  EXPECT_EQ(addr(kF32, {4, 3}, {4}, {3}, nullptr), 0);
  EXPECT_EQ(addr(kF32, {1, 3}, {0}, {3}, nullptr), 0);
  EXPECT_EQ(addr(kF32, {4, 1}, {4}, {0}, nullptr), 0);
  EXPECT_EQ(addr(ACL_COMPLEX64, {4, 3}, {4}, {3}, nullptr), kInvalid);
  EXPECT_EQ(addr(kI32, {4, 3}, {4}, {3}, real(1)), kInvalid);
  EXPECT_EQ(addr(kF32, {4, 3}, {4}, {3, 2}, nullptr), kInvalid);
  EXPECT_EQ(addr(kF32, {4, 3, 2}, {4}, {3}, nullptr), kInvalid);
  EXPECT_EQ(addr(kF32, {5, 3}, {4}, {3}, nullptr), kInvalid);
  aclTensor* self = tensor(kF32, {4, 3});
  aclTensor* vec1 = tensor(kF32, {4});
  aclScalar* yes = scalar(ACL_BOOL, true);
  EXPECT_EQ(plan(kAddr, self, vec1, tensor(ACL_INT16, {3}), real(1), real(1), self), 0);
  EXPECT_EQ(plan(kAddr, self, tensor(ACL_BOOL, {4}), tensor(ACL_BOOL, {3}), yes, yes, self),
            kInvalid);
  for (const Shape& shape : {Shape{4}, Shape{3}, Shape{5, 3}})
    EXPECT_EQ(plan(kInplaceAddr, tensor(kF32, shape), vec1, tensor(kF32, {3}), nullptr, nullptr),
              kInvalid);
}

TEST_F(Aclnn, AViewMustStayInItsAllocation) {
  void* data = upload({1, 2, 3, 4});
  Floats host(4);
  for (aclTensor* bad :
       {tensor(kF32, {5}, data), tensor(kF32, {4}, data, {1}, 1), tensor(kF32, {2}, data, {-1}),
        tensor(kF32, {1}, data, {1}, INT64_MAX), tensor(kF32, {4}, host.data()), tensor(kF32, {4}),
        tensor(kF32, {1}, static_cast<char*>(data) + 1)}) {
    EXPECT_EQ(run(kInplaceAdds, bad, real(1), real(1)), kInvalid);
    EXPECT_THAT(recent_message(), HasSubstr("selfRef"));
  }
  EXPECT_THAT(read(tensor(kF32, {4}, data)), ElementsAre(1, 2, 3, 4));
}

TEST_F(Aclnn, ARunDestroysTheExecutorEvenIfItFails) {
  aclTensor* x = floats({1}, {1});
  aclOpExecutor* executor = nullptr;
  ASSERT_EQ(kInplaceAdd(x, x, real(1), &bytes_, &executor), 0);
  EXPECT_EQ(aclnnInplaceAdd(nullptr, 8, executor, stream_), kNull);
  EXPECT_EQ(aclnnInplaceAdd(nullptr, 0, executor, stream_), kInvalid);
  ASSERT_EQ(kInplaceAdd(x, x, real(1), &bytes_, &executor), 0);
  EXPECT_EQ(aclnnInplaceAdd(nullptr, 0, executor, &bytes_), ACLNN_ERR_RUNTIME_ERROR);
  EXPECT_EQ(aclnnInplaceAdd(nullptr, 0, nullptr, stream_), kNull);
  EXPECT_EQ(aclDestroyAclOpExecutor(nullptr), ACLNN_ERR_INNER_NULLPTR);
  EXPECT_THAT(read(x), ElementsAre(1));
}

TEST_F(Aclnn, AGeneratedOperatorRebindsByIndex) {
  aclTensor* x = tensor(kF32, {1});
  aclOpExecutor* executor = nullptr;
  nnopbase::phase_one("test", &bytes_, &executor, [&] {
    return aclOpExecutor{.inputs = {*x, *x}, .outputs = {*x}, .rebinds_by_index = true};
  });
  EXPECT_EQ(aclSetTensorAddr(executor, 2, x, &bytes_), 0);
  EXPECT_EQ(aclSetOutputTensorAddr(executor, 1, x, nullptr), kInvalid);
  EXPECT_EQ(executor->outputs[0].data(), &bytes_);
  EXPECT_EQ(executor->inputs[1].data(), nullptr);
  aclDestroyAclOpExecutor(executor);
}

TEST_F(Aclnn, ObjectsGiveBackWhatTheyWereMadeOf) {
  const Shape shape = {2, 3, 4};
  aclTensor* member =
      aclCreateTensor(shape.data(), 3, kF16, nullptr, 5, ACL_FORMAT_NCL, nullptr, 0, nullptr);
  std::int64_t* values = nullptr;
  std::uint64_t count = 0;
  ASSERT_EQ(aclGetViewStrides(member, &values, &count), 0);
  EXPECT_THAT(Shape(values, values + count), ElementsAre(12, 4, 1));
  delete[] values;
  EXPECT_EQ(aclGetViewShape(member, &values, nullptr), kNull);
  EXPECT_EQ(aclDestroyTensorList(aclCreateTensorList(&member, 1)), 0);
  EXPECT_EQ(aclDestroyTensor(member), kInvalid);
  const aclIntArray* array = aclCreateIntArray(shape.data(), 2);
  EXPECT_EQ(aclGetIntArraySize(array, &count), 0);
  EXPECT_EQ(count, 2);
  EXPECT_EQ(aclDestroyIntArray(array), 0);
  EXPECT_EQ(aclCreateTensor(nullptr, 1, kF16, nullptr, 0, ACL_FORMAT_ND, nullptr, 0, nullptr),
            nullptr);
  EXPECT_EQ(aclCreateScalar(nullptr, kF32), nullptr);
}

TEST_F(Aclnn, TheBackEndNeverChangesSilently) {
  aclTensor* x = tensor(ACL_DOUBLE, {2});
  EXPECT_EQ(plan(kInplaceAdd, x, x, real(1)), 0);
  for (const auto& [backend, word] : {std::pair{"sim", "f64"}, {"gpu", "TILECAST_BACKEND"}}) {
    setenv("TILECAST_BACKEND", backend, 1);
    EXPECT_EQ(plan(kInplaceAdd, x, x, real(1)), kInvalid);
    EXPECT_THAT(recent_message(), HasSubstr(word));
  }
}

class AclnnOn : public Aclnn, public testing::WithParamInterface<const char*> {
 protected:
  void SetUp() override {
    Aclnn::SetUp();
    setenv("TILECAST_BACKEND", GetParam(), 1);
  }
};

INSTANTIATE_TEST_SUITE_P(BackEnds, AclnnOn, testing::Values("cpu", "sim"));

TEST_P(AclnnOn, CallsFollowEachOtherOnAStream) {
  aclTensor* x = floats({2, 2}, {1, 2, 3, 4});
  aclTensor* row = floats({2}, {10, 20});
  aclTensor* y = tensor(kF32, {2, 2}, allocate(16));
  aclTensor* mask = tensor(ACL_BOOL, {2, 1}, upload<char>({1, 0}));
  EXPECT_EQ(run(kAdd, x, row, real(2), y), 0);                     // 21 42 23 44
  EXPECT_EQ(run(kInplaceAdds, y, whole(1), real(-1)), 0);          // 20 41 22 43
  EXPECT_EQ(run(kFused, row, x, y, x, y), 0);                      // 31 83 55 127
  EXPECT_EQ(run(kInplaceAddr, y, row, row, nullptr, nullptr), 0);  // 131 283 255 527
  EXPECT_EQ(run(kWhere, mask, y, x, x), 0);
  EXPECT_EQ(run(kInplaceAdd, tensor(kF32, {0, 2}), row, real(1)), 0);
  EXPECT_THAT(read(x), ElementsAre(131, 283, 3, 4));
}

TEST_P(AclnnOn, MulBroadcasts) {
  aclTensor* x = floats({2, 2}, {1, 2, 3, 4});
  aclTensor* row = floats({2}, {10, -1});
  aclTensor* y = tensor(kF32, {2, 2}, allocate(16));
  aclOpExecutor* executor = nullptr;
  EXPECT_EQ(aclnnInplaceMulGetWorkspaceSize(row, x, &bytes_, &executor), kInvalid);
  EXPECT_EQ(aclnnMulGetWorkspaceSize(x, nullptr, y, &bytes_, &executor), kNull);
  ASSERT_EQ(aclnnMulGetWorkspaceSize(row, x, y, &bytes_, &executor), 0);
  EXPECT_EQ(aclnnMul(nullptr, bytes_, executor, stream_), 0);
  ASSERT_EQ(aclnnInplaceMulGetWorkspaceSize(y, x, &bytes_, &executor), 0);
  EXPECT_EQ(aclnnInplaceMul(nullptr, bytes_, executor, stream_), 0);
  EXPECT_THAT(read(y), ElementsAre(10, -4, 90, -16));
}

TEST_P(AclnnOn, ViewsLeaveTheirGapsAlone) {
  aclTensor* sparse = tensor(kF16, {3}, allocate(12), {2}, 1);
  aclTensor* backwards = tensor(kF32, {3}, upload({1, 2, 3}), {-1}, 2);
  aclTensor* out = tensor(kF32, {3}, upload(Floats(5, 9)), {2});
  EXPECT_EQ(run(kAdds, backwards, real(0.5), real(1), sparse), 0);
  EXPECT_EQ(run(kAdd, sparse, backwards, real(10), out), 0);
  EXPECT_THAT(read(out), ElementsAre(33.5, 9, 22.5, 9, 11.5));
}

TEST_P(AclnnOn, AddsPromotesByTheScalarsKind) {
  aclTensor* out = tensor(kF32, {2}, allocate(8));
  EXPECT_EQ(
      run(kAdds, tensor(kI64, {2}, upload(Shape{1, 2})), scalar(ACL_DOUBLE, 0.25), real(2), out),
      0);
  EXPECT_THAT(read(out), ElementsAre(1.5, 2.5));
  aclTensor* bools = tensor(ACL_BOOL, {2}, upload<char>({1, 0}));
  EXPECT_EQ(run(kAdds, bools, scalar(ACL_BOOL, true), whole(2), out), 0);
  EXPECT_THAT(read(out), ElementsAre(1, 1));
  EXPECT_EQ(run(kAdds, bools, scalar(kI32, 3), whole(2), out), 0);
  EXPECT_THAT(read(out), ElementsAre(7, 6));
}

TEST_P(AclnnOn, WhereAndAddrCastToAnyType) {
  aclTensor* x = floats({5}, {-1.9F, 0.5, 1e9, NAN, 0});
  aclTensor* yes = tensor(ACL_UINT8, {}, upload<char>({7}));
  aclTensor* shorts = tensor(ACL_INT16, {5}, allocate(10), {-1}, 4);
  EXPECT_EQ(run(kWhere, yes, x, x, shorts), 0);
  EXPECT_THAT(read<std::int16_t>(shorts), ElementsAre(0, 0, 32767, 0, -1));
  aclTensor* bools = tensor(ACL_BOOL, {1, 5}, allocate(5));
  EXPECT_EQ(run(kAddr, floats({}, {NAN}), floats({1}, {1}), x, real(0), nullptr, bools), 0);
  EXPECT_THAT(read<char>(bools), ElementsAre(1, 1, 1, 1, 0));
}

TEST_P(AclnnOn, ARepeatableExecutorFollowsItsTensors) {
  aclTensor* x = tensor(kF32, {1}, nullptr, {1}, 1);
  aclOpExecutor* executor = nullptr;
  ASSERT_EQ(kInplaceAdds(x, real(1), real(1), &bytes_, &executor), 0);
  EXPECT_EQ(aclSetAclOpExecutorRepeatable(executor), 0);
  for (const float first : {1.0F, 5.0F}) {
    EXPECT_EQ(aclSetInputTensorAddr(executor, 0, x, upload({0, first})), 0);
    EXPECT_EQ(aclnnInplaceAdds(nullptr, 0, executor, stream_), 0);
    EXPECT_THAT(read(x), ElementsAre(0, first + 1));
  }
  aclSetRawTensorAddr(x, upload({0}));
  EXPECT_EQ(aclnnInplaceAdds(nullptr, 0, executor, stream_), kInvalid);
  EXPECT_EQ(aclDestroyAclOpExecutor(executor), 0);
}

TEST_P(AclnnOn, OnlyTrueRacesAreFound) {
  Floats host(2000);
  void* data = upload(host);
  EXPECT_EQ(run(kInplaceAdds, tensor(kF32, {1000}, data, {2}), real(1), real(1)), 0);
  aclOpExecutor* executor = nullptr;
  ASSERT_EQ(kInplaceAdds(tensor(kF32, {1000}, data, {2}, 1), real(1), real(1), &bytes_, &executor),
            0);
  EXPECT_EQ(aclnnInplaceAdds(nullptr, 0, executor, nullptr), 0);
  EXPECT_EQ(Device::get().take_findings().size(), 0);
  aclrtMemcpy(host.data(), 4, data, 4, ACL_MEMCPY_DEVICE_TO_HOST);
  const std::vector<Finding> findings = Device::get().take_findings();
  ASSERT_EQ(findings.size(), 1);
  EXPECT_THAT(to_text(findings[0]), HasSubstr("aclnnAdd may still be writing"));
  EXPECT_EQ(aclrtSynchronizeDevice(), 0);
}

}  // namespace
}  // namespace tilecast_sim
