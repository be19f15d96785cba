#include <thread>

#include "sim/host/acl/fixture.h"
#include "sim/host/acl/instrumented.h"

namespace tilecast_sim::test {
namespace {

using namespace instrumented;

class Pointers : public Acl {
 protected:
  static void expect(Check check, Line line, const char* words) {
    const std::vector<Finding> findings = Device::get().take_findings();
    ASSERT_THAT(findings, testing::ElementsAre(is_error(check, kFirstLine + line)));
    EXPECT_THAT(findings[0].message, testing::HasSubstr(words));
  }
};

TEST_F(Pointers, AreCheckedInAKernel) {
  start(first, [&] {
    store(x, 63, through_ub(0));
    copy(y, x, kBytes);
  });
  EXPECT_EQ(aclrtSynchronizeStream(first), ACL_SUCCESS);
  download(y);
  EXPECT_EQ(host[63], 5);
  start(first, [&] { store(x, 100, 1); });
  expect(Check::out_of_bounds, kStore, "bytes 400 to 403");
  start(first, [&] { copy(y, std::array<char, 512>{}.data(), 512); });
  expect(Check::out_of_bounds, kCopy, "bytes 0 to 511");
  start(first, [] { through_ub(8); });
  expect(Check::out_of_bounds, kLoad, "32-byte buffer");
}

TEST_F(Pointers, AreCheckedOnTheHost) {
  load(x, 0);
  expect(Check::out_of_bounds, kLoad, "device memory");
  store(pinned, 63, 1);
  store(pinned, 64, 1);
  expect(Check::out_of_bounds, kStore, "bytes 256 to 259");
  free_on_device(pinned);
  expect(Check::bad_parameter, kFree, "aclrtMallocHost");
}

TEST_F(Pointers, RaceWithAsynchronousCopies) {
  store(pinned, 0, 1);
  aclrtMemcpyAsync(x, kBytes, pinned, 4, ACL_MEMCPY_HOST_TO_DEVICE, first);
  load(pinned, 0);
  store(pinned, 1, 1);
  EXPECT_EQ(found(), Names{});
  store(pinned, 0, 1);
  expect(Check::host_race, kStore, "may still be reading");
  aclrtMemcpyAsync(pinned, kBytes, y, kBytes, ACL_MEMCPY_DEVICE_TO_HOST, first);
  load(pinned, 0);
  expect(Check::host_race, kLoad, "may still be writing");
  aclrtSynchronizeStream(first);
  EXPECT_EQ(load(pinned, 0), 0);
}

TEST_F(Pointers, ACrashInAKernelIsAFinding) {
  start(
      first, [] { load(nullptr, 1); }, 4);
  expect(Check::out_of_bounds, kLoad, "null pointer");
  start(first, [] { through_ub(1 << 20); });
  expect(Check::out_of_bounds, kLoad, "of UB");
  start(
      first, [] { recurse(0); }, 2);
  EXPECT_THAT(Device::get().take_findings(),
              testing::Contains(testing::Field(&Finding::message, testing::HasSubstr("stack"))));
#ifdef __x86_64__
  start(first, [] { divide(7, 0); });
  expect(Check::bad_parameter, kDivide, "division");
#endif
  EXPECT_EQ(aclrtSynchronizeStream(first), 507035);
}

TEST_F(Pointers, ACrashOnTheHostIsStillACrashAndHasALine) {
  // A sanitizer's handler is there before ours, and gives the line in its own words.
  EXPECT_DEATH(load(nullptr, 1),
               "instrumented.cpp:[0-9]+: host code uses a null pointer|AddressSanitizer");
}

TEST_F(Pointers, AtomicsStayAtomic) {
  long counter = 0;
  const auto work = [&] {
    for (int i = 0; i < 20000; ++i) count(&counter);
  };
  std::thread other(work);
  work();
  other.join();
  EXPECT_EQ(counter, 120000);
}

}  // namespace
}  // namespace tilecast_sim::test
