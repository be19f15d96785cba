#include <thread>

#include "sim/host/acl/fixture.h"
#include "tikicpulib.h"

namespace tilecast_sim::test {
namespace {

using testing::HasSubstr;

const std::vector<std::string> kRace = {"error host-race"};

AscendC::GlobalTensor<std::int32_t> tensor(void* memory) {
  AscendC::GlobalTensor<std::int32_t> result;
  result.SetGlobalBuffer(static_cast<std::int32_t*>(memory));
  return result;
}

template <int Step, int Last>
void add_step(void* from, void* to, int start = 0) {
  for (int i = start; i <= Last; i += 32) tensor(to).SetValue(i, tensor(from).GetValue(i) + Step);
}

std::function<void()> increment(void* from, void* to, int start = 0) {
  return [=] { add_step<1, 63>(from, to, start); };
}

TEST_F(Acl, RunsAKernelBetweenTwoCopies) {
  EXPECT_EQ(upload(x), ACL_SUCCESS);
  start(first, increment(x, y));
  EXPECT_EQ(aclrtSynchronizeStream(first), ACL_SUCCESS);
  EXPECT_EQ(download(y), ACL_SUCCESS);
  EXPECT_EQ(host[32], 33);
}

TEST_F(Acl, CountsInitsAndDeviceUsers) {
  EXPECT_EQ(aclInit(nullptr), ACL_SUCCESS);
  EXPECT_EQ(aclInit(nullptr), 100002);
  EXPECT_EQ(aclFinalize(), ACL_SUCCESS);
  EXPECT_EQ(aclFinalize(), 100037);
  EXPECT_EQ(aclrtSetDevice(1), 107001);
  EXPECT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
  EXPECT_EQ(aclrtResetDevice(0), ACL_SUCCESS);
  EXPECT_EQ(aclrtSynchronizeStream(first), ACL_SUCCESS);
  EXPECT_EQ(aclrtResetDevice(0), ACL_SUCCESS);
  EXPECT_EQ(aclrtSynchronizeStream(first), 107002);
  EXPECT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
  EXPECT_EQ(aclrtSynchronizeStream(first), 107003);
}

TEST_F(Acl, KeepsAContextForEachThread) {
  aclrtContext context = nullptr;
  ASSERT_EQ(aclrtGetCurrentContext(&context), ACL_SUCCESS);
  std::thread([&] {
    start(first, [] { ADD_FAILURE(); });
    EXPECT_EQ(aclrtGetLastError(ACL_RT_THREAD_LEVEL), 107002);
    EXPECT_EQ(aclrtSetCurrentContext(context), ACL_SUCCESS);
    EXPECT_EQ(aclrtSynchronizeStream(first), ACL_SUCCESS);
  }).join();
  EXPECT_EQ(found(), Names{"error bad-parameter"});
  ASSERT_EQ(aclrtCreateContext(&context, 0), ACL_SUCCESS);
  EXPECT_EQ(aclrtSynchronizeStream(first), 107003);
  EXPECT_EQ(aclrtDestroyContext(context), ACL_SUCCESS);
  EXPECT_EQ(aclrtSetCurrentContext(context), 107002);
}

TEST_F(Acl, AnswersQueries) {
  std::int64_t cores = 0;
  EXPECT_EQ(aclrtGetDeviceInfo(0, ACL_DEV_ATTR_VECTOR_CORE_NUM, &cores), ACL_SUCCESS);
  EXPECT_EQ(cores, 48);
  EXPECT_STREQ(aclrtGetSocName(), "Ascend910B1");
  EXPECT_EQ(aclFloatToFloat16(1.5F), 0x3E00);
  EXPECT_EQ(aclFloat16ToFloat(0xC000), -2.0F);
  EXPECT_EQ(aclDataTypeSize(ACL_BF16), 2U);
  std::size_t free = 0;
  std::size_t total = 0;
  EXPECT_EQ(aclrtGetMemInfo(ACL_HBM_MEM, &free, &total), ACL_SUCCESS);
  EXPECT_EQ(total - free, 2 * (kBytes + 32));
}

TEST_F(Acl, RefusesBadArgumentsWithTheVendorsCodes) {
  void* memory = nullptr;
  EXPECT_EQ(aclrtMalloc(&memory, 0, ACL_MEM_MALLOC_HUGE_FIRST), 100000);
  EXPECT_EQ(aclrtMalloc(&memory, SIZE_MAX, ACL_MEM_MALLOC_HUGE_FIRST), 207001);
  EXPECT_EQ(aclrtFree(nullptr), 100000);
  EXPECT_EQ(aclrtMemcpy(nullptr, 0, nullptr, 0, ACL_MEMCPY_DEFAULT), ACL_SUCCESS);
  EXPECT_EQ(aclrtMemcpy(x, 4, nullptr, 4, ACL_MEMCPY_DEFAULT), 100000);
  EXPECT_EQ(aclrtMemcpy(x, 4, y, 8, ACL_MEMCPY_DEFAULT), 107000);
  EXPECT_THAT(aclGetRecentErrMsg(), HasSubstr("aclrtMemcpy: count is 8"));
  EXPECT_EQ(aclGetRecentErrMsg(), nullptr);
}

TEST_F(Acl, ChecksCopiesAndFreesAgainstAllocations) {
  EXPECT_EQ(upload(static_cast<char*>(x) + 4), 107000);
  EXPECT_EQ(found(), Names{"error out-of-bounds"});
  EXPECT_EQ(download(static_cast<char*>(x) + 4), ACL_SUCCESS);
  EXPECT_EQ(found(), Names{"warning out-of-bounds"});
  EXPECT_EQ(upload(pinned), 107000);
  EXPECT_EQ(found(), Names{"error bad-parameter"});
  EXPECT_EQ(aclrtMemcpy(x, kBytes, y, kBytes, ACL_MEMCPY_HOST_TO_DEVICE), ACL_SUCCESS);
  EXPECT_EQ(found(), Names{"warning bad-parameter"});
  EXPECT_EQ(aclrtFree(pinned), 107000);
  EXPECT_EQ(found(), Names{"error bad-parameter"});
  EXPECT_EQ(aclrtFree(x), ACL_SUCCESS);
  EXPECT_EQ(download(x), 107000);
  EXPECT_EQ(found(), Names{"error out-of-bounds"});
  EXPECT_EQ(aclrtFree(x), 107000);
  EXPECT_EQ(found(), Names{"error bad-parameter"});
}

TEST_F(Acl, GivesAKernelsErrorWhenItsStreamIsSynchronized) {
  start(first, increment(nullptr, y));
  EXPECT_EQ(aclrtSynchronizeStream(second), ACL_SUCCESS);
  EXPECT_EQ(aclrtSynchronizeStream(first), 507035);
  EXPECT_THAT(aclGetRecentErrMsg(), HasSubstr("[out-of-bounds]"));
  EXPECT_EQ(found(), Names{"error out-of-bounds"});
}

TEST_F(Acl, GivesTheFailureOfALaunchThatCannotStart) {
  LaunchRequest for_no_chip = {};
  for_no_chip.kernel = "test";
  for_no_chip.blocks = 1;
  for_no_chip.stream = first;
  launch(for_no_chip);
  EXPECT_EQ(aclrtSynchronizeStream(first), ACL_ERROR_INTERNAL_ERROR);
  EXPECT_THAT(aclGetRecentErrMsg(), HasSubstr("cannot be launched"));
  EXPECT_EQ(found(), Names{"error bad-parameter"});
}

TEST_F(Acl, FindsWhatTheHostDoesTooEarly) {
  start(first, increment(x, y));
  aclrtSynchronizeStream(second);
  download(x);
  EXPECT_EQ(found(), Names{});
  download(y);
  EXPECT_EQ(found(), kRace);
  upload(x);
  EXPECT_EQ(found(), kRace);
  aclrtMemset(y, kBytes, 0, 4);
  EXPECT_EQ(found(), kRace);
  aclrtFree(x);
  EXPECT_EQ(found(), kRace);
  aclrtSynchronizeDevice();
  download(y);
}

TEST_F(Acl, FindsStreamsThatNothingOrders) {
  start(first, increment(x, y));
  start(second, increment(y, x, 16));
  EXPECT_EQ(found(), Names{}) << "the parts interleave, but do not overlap";
  start(second, increment(y, x));
  EXPECT_EQ(found(), kRace);
  EXPECT_EQ(aclrtSynchronizeStream(second), 507035);
}

TEST_F(Acl, AnEventOrdersOnlyWhatCameBeforeIt) {
  aclrtEvent event = nullptr;
  ASSERT_EQ(aclrtCreateEvent(&event), ACL_SUCCESS);
  start(first, increment(x, y));
  aclrtRecordEvent(event, first);
  start(first, increment(x, y, 16));
  float ms = -1;
  EXPECT_EQ(aclrtEventElapsedTime(&ms, event, event), 107000);
  aclrtStreamWaitEvent(second, event);
  start(second, increment(y, x));
  EXPECT_EQ(aclrtSynchronizeStream(second), ACL_SUCCESS);
  EXPECT_EQ(aclrtEventElapsedTime(&ms, event, event), ACL_SUCCESS);
  EXPECT_EQ(ms, 0);
  download(x);
  EXPECT_EQ(found(), Names{});
  download(y);
  EXPECT_EQ(found(), kRace);
  EXPECT_EQ(aclrtDestroyEvent(event), ACL_SUCCESS);
  EXPECT_EQ(aclrtSynchronizeEvent(event), 107000);
}

TEST_F(Acl, AnAsynchronousCopyToOrdinaryMemoryWaits) {
  start(first, increment(x, y));
  aclrtMemcpyAsync(host.data(), kBytes, y, kBytes, ACL_MEMCPY_DEVICE_TO_HOST, first);
  EXPECT_EQ(host[32], 1);
  upload(x);
}

TEST_F(Acl, RunsAKernelFunctionWithoutAContext) {
  aclrtResetDevice(0);
  auto* values = static_cast<std::int32_t*>(AscendC::GmAlloc(kBytes));
  values[0] = 5;
  AscendC::SetKernelMode(KernelMode::AIV_MODE);
  ICPU_SET_TILING_KEY(7);
  ICPU_RUN_KF((add_step<2, 0>), 1, values, values);
  EXPECT_EQ(values[0], 7);
  EXPECT_EQ(tiling_key(), 7U);
  AscendC::GmFree(values);
}

TEST_F(Acl, EndsTheProcessSensibly) {
  const auto exit_after = [this](const std::function<void()>& kernel) {
    Device::get().configure({});
    start(first, kernel);
    std::exit(0);
  };
  EXPECT_EXIT(exit_after(increment(x, y)), testing::ExitedWithCode(0), "without waiting for");
  EXPECT_EXIT(exit_after(increment(nullptr, y)), testing::ExitedWithCode(1), "out-of-bounds");
}

TEST(AclSettings, AWrongOneIsOneLine) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // A new process, which reads them afresh.
  EXPECT_EXIT((setenv("TILECAST_SIM_CORES", "many", 1), aclInit(nullptr)),
              testing::ExitedWithCode(2), "^tilecast: TILECAST_SIM_CORES must [^\n]*\n$");
}

}  // namespace
}  // namespace tilecast_sim::test
