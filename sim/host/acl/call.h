// The boundary between C callers and the runtime.
#pragma once

#include <fmt/core.h>

#include <functional>
#include <stdexcept>
#include <string>

#include "acl/acl.h"
#include "sim/device/machine/finding.h"

/// The line that called the function in which this stands. Not for use in a lambda.
#define TILECAST_CALLER ::tilecast_sim::Site::returning_to(__builtin_return_address(0))

namespace tilecast_sim::acl {

/// Thrown within `call` to make it return `code`.
class Failure : public std::runtime_error {
 public:
  template <class... Args>
  Failure(aclError code, fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)), code_(code) {}

  aclError code() const { return code_; }

 private:
  aclError code_;
};

/// Runs `body` with the device locked. What it throws becomes the result, and the thread's message
/// for `aclGetRecentErrMsg`. A wrong TILECAST_SIM_* setting ends the process with status 2.
aclError call(const char* name, const std::function<void()>& body) noexcept;

/// The thread's message, which `aclGetRecentErrMsg` can still give afterwards.
const char* last_failure();

/// Reports the findings, which must have an error, and fails with its message.
[[noreturn]] void refuse(aclError code, const Findings& findings);

template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) throw Failure(ACL_ERROR_INVALID_PARAM, "{} is null", name);
  return *pointer;
}

/// Empty if there is no error.
std::string first_error(const Findings& findings);

}  // namespace tilecast_sim::acl
