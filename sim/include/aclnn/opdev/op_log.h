// The aclnn layer's logging, which some shape inference uses. It names no operator.
#pragma once

#include "aclnn/opdev/op_errno.h"
#include "base/alog_pub.h"
#include "tilecast_sim/host/standard_headers.h"

#ifndef OP_LOGE
#define OP_LOGD(...) AlogRecord(OP, DLOG_TYPE_DEBUG, DLOG_DEBUG, __VA_ARGS__)
#define OP_LOGI(...) AlogRecord(OP, DLOG_TYPE_DEBUG, DLOG_INFO, __VA_ARGS__)
#define OP_LOGW(...) AlogRecord(OP, DLOG_TYPE_DEBUG, DLOG_WARN, __VA_ARGS__)
#define OP_LOGE(code, ...) AlogRecord(OP, DLOG_TYPE_DEBUG, DLOG_ERROR, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT OP_LOGE
#endif
