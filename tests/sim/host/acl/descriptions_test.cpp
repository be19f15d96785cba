#include "acl/acl_op_compiler.h"
#include "acl/acl_prof.h"
#include "sim/host/acl/fixture.h"

namespace tilecast_sim::test {
namespace {

auto describe(aclDataType type, const std::vector<int64_t>& dims) {
  return std::unique_ptr<aclTensorDesc, decltype(&aclDestroyTensorDesc)>(
      aclCreateTensorDesc(type, static_cast<int>(dims.size()), dims.data(), ACL_FORMAT_NCHW),
      aclDestroyTensorDesc);
}

TEST(TensorDesc, GivesBackWhatItWasMadeOf) {
  const auto desc = describe(ACL_FLOAT16, {5, 1, 7});
  EXPECT_EQ(aclGetTensorDescType(desc.get()), ACL_FLOAT16);
  EXPECT_EQ(aclGetTensorDescFormat(desc.get()), ACL_FORMAT_NCHW);
  EXPECT_EQ(aclGetTensorDescNumDims(desc.get()), 3);
  EXPECT_EQ(aclGetTensorDescElementCount(desc.get()), 35);
  EXPECT_EQ(aclGetTensorDescSize(desc.get()), 70);
  EXPECT_EQ(aclGetTensorDescDim(desc.get(), 2), 7);
  EXPECT_EQ(aclGetTensorDescDim(desc.get(), 3), -1);
  EXPECT_THAT(aclGetRecentErrMsg(), testing::HasSubstr("the rank is 3"));
  aclSetTensorDescName(desc.get(), "x");
  EXPECT_STREQ(aclGetTensorDescName(desc.get()), "x");
}

TEST(TensorDesc, OddShapesHaveTheVendorsSizes) {
  EXPECT_EQ(aclGetTensorDescSize(describe(ACL_INT64, {}).get()), 8);
  EXPECT_EQ(aclGetTensorDescSize(describe(ACL_INT64, {4, -1}).get()), 0);
  EXPECT_EQ(aclGetTensorDescSize(describe(ACL_INT64, {INT64_MAX, 3}).get()), 0);
  EXPECT_EQ(aclGetTensorDescNumDims(describe(ACL_INT64, {-2}).get()), ACL_UNKNOWN_RANK);
  EXPECT_EQ(aclCreateTensorDesc(ACL_FLOAT, 2, nullptr, ACL_FORMAT_ND), nullptr);
}

TEST(DataBuffer, HoldsAnAddressAndASize) {
  std::array<char, 8> bytes{};
  aclDataBuffer* buffer = aclCreateDataBuffer(nullptr, 0);
  EXPECT_EQ(aclUpdateDataBuffer(buffer, bytes.data(), bytes.size()), ACL_SUCCESS);
  EXPECT_EQ(aclGetDataBufferAddr(buffer), bytes.data());
  EXPECT_EQ(aclGetDataBufferSizeV2(buffer), 8);
  EXPECT_EQ(aclDestroyDataBuffer(buffer), ACL_SUCCESS);
  EXPECT_EQ(aclDestroyDataBuffer(nullptr), ACL_ERROR_INVALID_PARAM);
}

TEST(Markers, SucceedUnlessAPointerIsNull) {
  uint32_t range = 0;
  EXPECT_EQ(aclprofRangeStart(aclprofCreateStamp(), &range), ACL_SUCCESS);
  EXPECT_EQ(aclprofRangeStop(range), ACL_SUCCESS);
  EXPECT_EQ(aclprofRangePushEx(nullptr), ACL_ERROR_INVALID_PARAM);
  EXPECT_NE(aclprofStr2Id("a"), aclprofStr2Id("b"));
}

}  // namespace
}  // namespace tilecast_sim::test
