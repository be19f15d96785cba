// The vendor's profiler, switched off: its calls check their pointers, and keep nothing.
#include <atomic>
#include <cstdio>
#include <string_view>

#include "acl/acl_prof.h"
#include "sim/host/acl/call.h"

struct aclprofConfig {};

namespace tilecast_sim::acl {
namespace {

aclError accept_marker(const char* function, const void* argument, const char* name) {
  return call(function, [&] { required(static_cast<const char*>(argument), name); });
}

}  // namespace
}  // namespace tilecast_sim::acl

using tilecast_sim::acl::accept_marker;

aclError aclprofInit(const char* profilerResultPath, size_t /*length*/) {
  std::fputs("tilecast: note: aclprofInit collects nothing here; use `tilecast profile`\n", stderr);
  return accept_marker(__func__, profilerResultPath, "profilerResultPath");
}

aclError aclprofFinalize() { return ACL_SUCCESS; }

aclprofConfig* aclprofCreateConfig(uint32_t* /*deviceIdList*/, uint32_t /*deviceNums*/,
                                   aclprofAicoreMetrics /*aicoreMetrics*/,
                                   const aclprofAicoreEvents* /*aicoreEvents*/,
                                   uint64_t /*dataTypeConfig*/) {
  static aclprofConfig config;
  return &config;
}

aclError aclprofDestroyConfig(const aclprofConfig* profilerConfig) {
  return accept_marker(__func__, profilerConfig, "profilerConfig");
}

aclError aclprofStart(const aclprofConfig* profilerConfig) {
  return accept_marker(__func__, profilerConfig, "profilerConfig");
}

aclError aclprofStop(const aclprofConfig* profilerConfig) {
  return accept_marker(__func__, profilerConfig, "profilerConfig");
}

void* aclprofCreateStamp() {
  static char stamp;
  return &stamp;
}

void aclprofDestroyStamp(void* /*stamp*/) {}

aclError aclprofSetStampTraceMessage(void* stamp, const char* /*msg*/, uint32_t /*msgLen*/) {
  return accept_marker(__func__, stamp, "stamp");
}

aclError aclprofMark(void* stamp) { return accept_marker(__func__, stamp, "stamp"); }

aclError aclprofMarkEx(const char* msg, size_t /*msgLen*/, aclrtStream /*stream*/) {
  return accept_marker(__func__, msg, "msg");
}

aclError aclprofPush(void* stamp) { return accept_marker(__func__, stamp, "stamp"); }
aclError aclprofPop() { return ACL_SUCCESS; }

aclError aclprofRangeStart(void* stamp, uint32_t* rangeId) {
  static std::atomic<uint32_t> ranges = 0;
  if (rangeId == nullptr) return accept_marker(__func__, rangeId, "rangeId");
  *rangeId = ++ranges;
  return accept_marker(__func__, stamp, "stamp");
}

aclError aclprofRangeStop(uint32_t /*rangeId*/) { return ACL_SUCCESS; }

uint64_t aclprofStr2Id(const char* message) {
  return std::hash<std::string_view>()(message == nullptr ? "" : message);
}

aclError aclprofRangePushEx(aclprofEventAttributes* attr) {
  return accept_marker(__func__, attr, "attr");
}

aclError aclprofRangePop() { return ACL_SUCCESS; }
