// Logging and checks for host code. Errors are told to the caller if the function fails.
#pragma once

#include "base/err_msg.h"
#include "exe_graph/runtime/extended_kernel_context.h"
#include "graph/utils/type_utils.h"
#include "op_common/op_host/util/opbase_export.h"
#include "tilecast_sim/host/standard_headers.h"

namespace Ops {
namespace Base {

std::string ToString(ge::DataType type);
std::string ToString(ge::Format format);
std::string ToString(const gert::Shape& shape);
std::string ToString(const std::vector<const gert::Shape*>& shapes);

inline const char* GetSafeStr(const char* text) { return text; }
inline const char* GetSafeStr(const std::string& text) { return text.c_str(); }
inline std::string GetOpInfo(const char* name) { return name != nullptr ? name : "nil"; }
inline std::string GetOpInfo(const std::string& name) { return name; }
inline std::string GetOpInfo(const gert::ExtendedKernelContext* context) {
  return context != nullptr ? std::string(context->GetNodeType()) + ":" + context->GetNodeName()
                            : "nil:nil";
}

}  // namespace Base
}  // namespace Ops

#ifndef unlikely
#define unlikely(condition) __builtin_expect(static_cast<bool>(condition), 0)
#endif
#ifndef likely
#define likely(condition) __builtin_expect(static_cast<bool>(condition), 1)
#endif

// `who` is a context or a name. Messages carry their line instead.
#define TILECAST_HOST_LOG(level, who, ...)                                                        \
  do {                                                                                            \
    static_cast<void>(sizeof(who));                                                               \
    if (::tilecast_sim::host::logs(::tilecast_sim::host::level)) {                                \
      ::tilecast_sim::host::log(::tilecast_sim::host::level, __FILE__, __LINE__, "" __VA_ARGS__); \
    }                                                                                             \
  } while (0)

#define OP_LOGD(...) TILECAST_HOST_LOG(kDebug, __VA_ARGS__)
#define OP_LOGI(...) TILECAST_HOST_LOG(kInfo, __VA_ARGS__)
#define OP_LOGW(...) TILECAST_HOST_LOG(kWarning, __VA_ARGS__)
#define OP_LOGE(...) TILECAST_HOST_LOG(kError, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT OP_LOGE
#define D_OP_LOGD OP_LOGD
#define D_OP_LOGI OP_LOGI
#define D_OP_LOGW OP_LOGW
#define D_OP_LOGE OP_LOGE

#define OP_CHECK_IF(condition, report, leave) \
  do {                                        \
    if (condition) {                          \
      report;                                 \
      leave;                                  \
    }                                         \
  } while (0)

#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer)                          \
  OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is null", #pointer), \
              return ge::GRAPH_FAILED)

#define TILECAST_LOG_INVALID(format, who, name, found, more)                  \
  OP_LOGE(who, format, std::string(name).c_str(), std::string(found).c_str(), \
          std::string(more).c_str())
#define TILECAST_LOG_EXPECTED(what, ...) \
  TILECAST_LOG_INVALID("%s has " what " %s, but needs %s", __VA_ARGS__)
#define TILECAST_LOG_REASON(what, ...) \
  TILECAST_LOG_INVALID("%s cannot have " what " %s: %s", __VA_ARGS__)

#define OP_LOGE_FOR_INVALID_SHAPE(...) TILECAST_LOG_EXPECTED("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(...) TILECAST_LOG_REASON("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(...) TILECAST_LOG_REASON("shapes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(...) TILECAST_LOG_EXPECTED("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(...) TILECAST_LOG_REASON("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(...) TILECAST_LOG_REASON("ranks", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(...) TILECAST_LOG_EXPECTED("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(...) TILECAST_LOG_REASON("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(...) TILECAST_LOG_REASON("sizes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(...) TILECAST_LOG_EXPECTED("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(...) TILECAST_LOG_REASON("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(...) TILECAST_LOG_REASON("formats", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE(...) TILECAST_LOG_EXPECTED("dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(...) TILECAST_LOG_REASON("dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(...) TILECAST_LOG_REASON("dtypes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(...) TILECAST_LOG_EXPECTED("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(...) TILECAST_LOG_REASON("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(...) TILECAST_LOG_REASON("values", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE(...) TILECAST_LOG_EXPECTED("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON(...) TILECAST_LOG_REASON("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_STRIDE(...) TILECAST_LOG_EXPECTED("stride", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON(...) TILECAST_LOG_REASON("lengths", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM(who, name, found, wanted) \
  TILECAST_LOG_EXPECTED("length", who, name, std::to_string(found), wanted)
#define OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON(who, name, reason) \
  TILECAST_LOG_INVALID("%s%s: %s", who, name, " is not valid", reason)
#define OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON(who, file, item, ...) \
  TILECAST_LOG_REASON("value", who, std::string(item) + " of " + (file), __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR(...) TILECAST_LOG_EXPECTED("value", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR_SIZE(...) TILECAST_LOG_EXPECTED("length", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT(...) TILECAST_LOG_EXPECTED("format", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE(...) TILECAST_LOG_EXPECTED("dtype", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPE(who, index, ...) \
  TILECAST_LOG_EXPECTED("shape", who, "input " + std::to_string(index), __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPESIZE(who, index, ...) \
  TILECAST_LOG_EXPECTED("size", who, "input " + std::to_string(index), __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT(who, name) \
  OP_LOGE(who, "%s is missing", std::string(name).c_str())
