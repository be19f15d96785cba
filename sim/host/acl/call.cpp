#include "sim/host/acl/call.h"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <thread>

#include "sim/device/machine/core.h"
#include "sim/device/machine/device.h"

namespace tilecast_sim::acl {
namespace {

/// It has no destructor, since those of the user's globals may still call us.
struct LastError {
  aclError code = ACL_SUCCESS;
  bool is_unread = false;
};

thread_local LastError last_error;

/// Not thread-local: a library that is loaded late has little room for such variables.
std::array<char, 1024>& last_message() {
  static std::mutex mutex;
  static auto& of_thread = *new std::map<std::thread::id, std::array<char, 1024>>;
  const std::lock_guard lock(mutex);
  return of_thread[std::this_thread::get_id()];
}

aclError fail(aclError code, const char* name, const char* reason) {
  last_error.code = code;
  last_error.is_unread = true;
  auto& message = last_message();
  std::snprintf(message.data(), message.size(), "%s: %s", name, reason);
  return code;
}

/// A program that ignored an error code here would only crash later, and hide the reason.
Device& device_or_exit() {
  try {
    return Device::get();
  } catch (const std::invalid_argument& wrong) {
    std::fflush(nullptr);
    std::fprintf(stderr, "tilecast: %s\n", wrong.what());
    std::_Exit(2);
  }
}

}  // namespace

aclError call(const char* name, const std::function<void()>& body) noexcept {
  try {
    if (Core* core = Core::current()) {
      core->error(Check::bad_parameter, core->launch().site,
                  "the kernel calls {}, which only the host can", name);
      return fail(ACL_ERROR_API_NOT_SUPPORT, name, "a kernel cannot call the runtime");
    }
    const auto guard = device_or_exit().lock();
    body();
    return ACL_SUCCESS;
  } catch (const Failure& failure) {
    return fail(failure.code(), name, failure.what());
  } catch (const std::bad_alloc&) {
    return fail(ACL_ERROR_BAD_ALLOC, name, "the host is out of memory");
  } catch (const std::exception& thrown) {
    return fail(ACL_ERROR_INTERNAL_ERROR, name, thrown.what());
  } catch (...) {
    return fail(ACL_ERROR_INTERNAL_ERROR, name, "an unknown exception was thrown");
  }
}

const char* last_failure() { return last_message().data(); }

void refuse(aclError code, const Findings& findings) {
  Device::get().report(findings);
  throw Failure(code, "{}", first_error(findings));
}

std::string first_error(const Findings& findings) {
  for (const Finding& finding : findings.list()) {
    if (finding.severity != Severity::error) continue;
    const std::string text = to_text(finding);
    return text.substr(0, text.find('\n'));
  }
  return {};
}

}  // namespace tilecast_sim::acl

using tilecast_sim::acl::last_error;
using tilecast_sim::acl::last_message;

const char* aclGetRecentErrMsg() {
  return std::exchange(last_error.is_unread, false) ? last_message().data() : nullptr;
}

aclError aclrtPeekAtLastError(aclrtLastErrLevel level) {
  return level == ACL_RT_THREAD_LEVEL ? last_error.code : ACL_ERROR_INVALID_PARAM;
}

aclError aclrtGetLastError(aclrtLastErrLevel level) {
  if (level != ACL_RT_THREAD_LEVEL) return ACL_ERROR_INVALID_PARAM;
  return std::exchange(last_error.code, ACL_SUCCESS);
}
