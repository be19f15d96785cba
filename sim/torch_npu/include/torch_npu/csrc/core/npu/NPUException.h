#pragma once

#include <c10/util/Exception.h>

#include "acl/acl.h"

namespace c10_npu {

/// Throws c10::Error unless `status` is ACL_SUCCESS.
C10_EXPORT void check_status(int status, const char* what);

}  // namespace c10_npu

#define NPU_CHECK_ERROR(status, ...) ::c10_npu::check_status(status, #status)
