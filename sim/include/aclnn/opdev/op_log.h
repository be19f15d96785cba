// The logging and the checks of a hand-written op_api/ layer. Some shape inference uses them too.
#pragma once

#include "aclnn/opdev/op_errno.h"
#include "base/alog_pub.h"
#include "tilecast_sim/host/standard_headers.h"

#ifndef OP_LOGE
#define OP_LOGD(...) AlogRecord(OP, DLOG_TYPE_DEBUG, DLOG_DEBUG, __VA_ARGS__)
#define OP_LOGI(...) AlogRecord(OP, DLOG_TYPE_DEBUG, DLOG_INFO, __VA_ARGS__)
#define OP_LOGW(...) AlogRecord(OP, DLOG_TYPE_DEBUG, DLOG_WARN, __VA_ARGS__)
#define OP_LOGE(code, ...) ::tilecast_sim::host::log_refusal(__FILE__, __LINE__, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT(code, ...) AlogRecord(OP, DLOG_TYPE_DEBUG, DLOG_ERROR, __VA_ARGS__)
#endif

#ifndef unlikely
#define unlikely(condition) __builtin_expect(static_cast<bool>(condition), 0)
#endif
#ifndef likely
#define likely(condition) __builtin_expect(static_cast<bool>(condition), 1)
#endif

#define TILECAST_OP_CHECK(condition, report, leave) \
  do {                                              \
    if (!(condition)) {                             \
      report;                                       \
      leave;                                        \
    }                                               \
  } while (0)

// Host code and examples often have macros of these two names.
#ifndef OP_CHECK
#define OP_CHECK(condition, report, leave) TILECAST_OP_CHECK(condition, report, leave)
#endif
#ifndef CHECK_RET
#define CHECK_RET(condition, result) \
  TILECAST_OP_CHECK(condition, OP_LOGE_WITHOUT_REPORT("", "%s is false", #condition), return result)
#endif

#define OP_CHECK_NO_RETURN(condition, report) TILECAST_OP_CHECK(condition, report, )
#define CHECK_COND(condition, code, ...) \
  TILECAST_OP_CHECK(condition, OP_LOGE(code, __VA_ARGS__), return code)
#define OP_CHECK_NOTNULL(pointer) \
  CHECK_COND((pointer) != nullptr, ACLNN_ERR_INNER_NULLPTR, "%s is null", #pointer)
#define CHECK_RET_CODE(call, ...)                                               \
  do {                                                                          \
    const auto tilecast_status = (call);                                        \
    CHECK_COND(tilecast_status == ACLNN_SUCCESS, tilecast_status, __VA_ARGS__); \
  } while (0)
