#pragma once

#include "acl/acl.h"
#include "sim/support/bench.h"

namespace tilecast_sim::test {

/// A device with two streams, and two buffers of zeros.
class Acl : public testing::Test {
 protected:
  static constexpr std::size_t kBytes = 256;
  using Names = std::vector<std::string>;

  void SetUp() override {
    Settings settings;
    settings.threads = 2;
    settings.announces = false;
    Device::get().configure(settings);
    ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
    for (aclrtStream* stream : {&first, &second}) ASSERT_EQ(aclrtCreateStream(stream), ACL_SUCCESS);
    for (void** buffer : {&x, &y}) {
      ASSERT_EQ(aclrtMalloc(buffer, kBytes, ACL_MEM_MALLOC_HUGE_FIRST), ACL_SUCCESS);
      ASSERT_EQ(aclrtMemset(*buffer, kBytes, 0, kBytes), ACL_SUCCESS);
    }
    ASSERT_EQ(aclrtMallocHost(&pinned, kBytes), ACL_SUCCESS);
  }

  void TearDown() override {
    EXPECT_THAT(Device::get().take_findings(), testing::IsEmpty());
    aclrtResetDevice(0);
    aclrtFree(x);
    aclrtFree(y);
    aclrtFreeHost(pinned);
    Device::get().take_findings();
  }

  static void start(aclrtStream stream, const std::function<void()>& kernel, int blocks = 1,
                    TILECAST_HERE) {
    using Kernel = std::function<void()>;
    LaunchRequest request = {};
    request.architecture = TILECAST_ARCH;
    request.kernel = "test";
    request.site = site;
    request.blocks = blocks;
    request.stream = stream;
    request.auto_sync = true;
    request.body = [](const void* closure) { (*static_cast<const Kernel*>(closure))(); };
    request.closure = &kernel;
    launch(request);
  }

  /// What was found since the last call, as in "error host-race".
  static Names found() {
    Names names;
    for (const Finding& finding : Device::get().take_findings()) {
      names.push_back((finding.severity == Severity::error ? "error " : "warning ") +
                      std::string(name_of(finding.check)));
    }
    return names;
  }

  aclError download(const void* from) {
    return aclrtMemcpy(host.data(), kBytes, from, kBytes, ACL_MEMCPY_DEVICE_TO_HOST);
  }

  aclError upload(void* to) {
    return aclrtMemcpy(to, kBytes, host.data(), kBytes, ACL_MEMCPY_HOST_TO_DEVICE);
  }

  aclrtStream first = nullptr;
  aclrtStream second = nullptr;
  void* x = nullptr;
  void* y = nullptr;
  void* pinned = nullptr;
  std::vector<std::int32_t> host = counting<std::int32_t>(kBytes / 4);
};

}  // namespace tilecast_sim::test
