#include "ascend/runtime.h"

#include <acl/acl.h>
#include <fmt/core.h>

#include <memory>
#include <new>
#include <string_view>

#include "tilecast/error.h"

namespace tilecast::ascend {
namespace {

void check(aclError status, const char* call) {
  if (status == ACL_SUCCESS) return;
  if (status == ACL_ERROR_RT_MEMORY_ALLOCATION) throw std::bad_alloc();
  const char* message = aclGetRecentErrMsg();
  throw DeviceError(fmt::format("{} failed with code {}: {}", call, status,
                                message != nullptr ? message : "no message"));
}

}  // namespace

Session::Session() {
  aclrtContext context = nullptr;
  if (aclrtGetCurrentContext(&context) != ACL_SUCCESS || context == nullptr) {
    const aclError status = aclInit(nullptr);
    if (status != ACL_ERROR_REPEAT_INITIALIZE) check(status, "aclInit");
    check(aclrtSetDevice(0), "aclrtSetDevice");
  }
  const char* chip = aclrtGetSocName();
  if (chip != nullptr && std::string_view(chip).starts_with("Ascend950")) {
    throw DeviceError(fmt::format(
        "this back end runs on Atlas A2/A3, but the chip is {}. For Ascend 950 use `tilecast "
        "export`, `judge` or `profile` with `--chip 950`, and here leave TILECAST_SIM_CHIP unset",
        chip));
  }
  check(aclrtCreateStream(&stream_), "aclrtCreateStream");
}

Session::~Session() {
  aclrtDestroyStream(stream_);  // This waits for its work.
  for (void* allocation : allocations_) aclrtFree(allocation);
}

std::byte* Session::allocate(std::int64_t bytes) {
  allocations_.reserve(allocations_.size() + 1);
  void* address = nullptr;
  check(aclrtMalloc(&address, bytes, ACL_MEM_MALLOC_HUGE_FIRST), "aclrtMalloc");
  return static_cast<std::byte*>(allocations_.emplace_back(address));
}

std::byte* Session::upload(const std::byte* from, std::int64_t bytes) {
  std::byte* to = allocate(bytes);
  check(aclrtMemcpy(to, bytes, from, bytes, ACL_MEMCPY_DEFAULT), "aclrtMemcpy");
  return to;
}

void Session::download(std::byte* to, const std::byte* from, std::int64_t bytes) {
  check(aclrtSynchronizeStream(stream_), "aclrtSynchronizeStream");
  check(aclrtMemcpy(to, bytes, from, bytes, ACL_MEMCPY_DEFAULT), "aclrtMemcpy");
}

double Session::time(const std::function<void()>& work) {
  const auto record = [this] {
    aclrtEvent made = nullptr;
    check(aclrtCreateEvent(&made), "aclrtCreateEvent");
    std::unique_ptr<void, aclError (*)(aclrtEvent)> event(made, &aclrtDestroyEvent);
    check(aclrtRecordEvent(made, stream_), "aclrtRecordEvent");
    return event;
  };
  const auto start = record();
  work();
  const auto end = record();
  check(aclrtSynchronizeStream(stream_), "aclrtSynchronizeStream");
  float milliseconds = 0;
  check(aclrtEventElapsedTime(&milliseconds, start.get(), end.get()), "aclrtEventElapsedTime");
  return milliseconds / 1e3;
}

}  // namespace tilecast::ascend
