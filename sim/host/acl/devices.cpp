// Starting and ending, contexts, and what a program can ask about the card.
#include <unistd.h>

#include <bit>

#include "sim/device/machine/device.h"
#include "sim/host/acl/runtime.h"

using namespace tilecast_sim;
using namespace tilecast_sim::acl;

namespace {

enum class Stage { fresh, initialized, finalized };
Stage stage = Stage::fresh;

void check_device(std::int64_t id) {
  if (id != 0)
    throw Failure(ACL_ERROR_RT_INVALID_DEVICEID, "there is no device {}; only 0 is simulated", id);
}

std::int64_t attribute(aclrtDevAttr which) {
  const Settings settings = Device::get().settings();
  switch (which) {
    case ACL_DEV_ATTR_AICPU_CORE_NUM:
      throw Failure(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "AI CPUs are not simulated");
    case ACL_DEV_ATTR_AICORE_CORE_NUM:
    case ACL_DEV_ATTR_CUBE_CORE_NUM:
      return std::max(1, settings.cores / architecture_of(*settings.chip).vector_cores_per_cube);
    case ACL_DEV_ATTR_VECTOR_CORE_NUM:
      return settings.cores;
    case ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE:
      return architecture_of(*settings.chip).ub_bytes;
    case ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE:
      return std::int64_t{settings.chip->hbm_gib} << 30;
    case ACL_DEV_ATTR_L2_CACHE_SIZE:
      return std::int64_t{settings.chip->l2_mib} << 20;
    case ACL_DEV_ATTR_NPU_ARCH:
      return architecture_of(*settings.chip).number;
  }
  throw Failure(ACL_ERROR_RT_PARAM_INVALID, "there is no attribute {}", static_cast<int>(which));
}

aclrtDevAttr attribute_for(aclDeviceInfo info) {
  if (info == ACL_DEVICE_INFO_AI_CORE_NUM) return ACL_DEV_ATTR_AICORE_CORE_NUM;
  if (info == ACL_DEVICE_INFO_VECTOR_CORE_NUM) return ACL_DEV_ATTR_VECTOR_CORE_NUM;
  if (info == ACL_DEVICE_INFO_L2_SIZE) return ACL_DEV_ATTR_L2_CACHE_SIZE;
  throw Failure(ACL_ERROR_INVALID_PARAM, "there is no capability {}", static_cast<int>(info));
}

}  // namespace

aclError aclInit(const char* configPath) {
  const Site site = TILECAST_CALLER;
  return call(__func__, [&] {
    if (stage == Stage::initialized)
      throw Failure(ACL_ERROR_REPEAT_INITIALIZE, "it has been called already");
    if (configPath != nullptr && configPath[0] != '\0') {
      if (access(configPath, R_OK) != 0)
        throw Failure(ACL_ERROR_INVALID_FILE, "cannot read {}", configPath);
      Findings findings;
      findings.warning(Check::bad_parameter, site, "the settings in {} are not applied", configPath)
          .fix("pass a null path");
      Device::get().report(findings);
    }
    stage = Stage::initialized;
  });
}

aclError aclFinalize() {
  return call(__func__, [] {
    if (std::exchange(stage, Stage::finalized) == Stage::finalized)
      throw Failure(ACL_ERROR_REPEAT_FINALIZE, "it has been called already");
  });
}

aclError aclrtSetDevice(int32_t deviceId) {
  return call(__func__, [&] {
    check_device(deviceId);
    Runtime::get().set_device();
  });
}

aclError aclrtResetDevice(int32_t deviceId) {
  return call(__func__, [&] {
    check_device(deviceId);
    Runtime::get().reset_device();
  });
}

aclError aclrtGetDevice(int32_t* deviceId) {
  return call(__func__, [&] {
    int32_t& result = required(deviceId, "deviceId");
    Runtime::get().context();
    result = 0;
  });
}

aclError aclrtGetDeviceCount(uint32_t* count) {
  return call(__func__, [&] { required(count, "count") = 1; });
}

aclError aclrtGetRunMode(aclrtRunMode* runMode) {
  return call(__func__, [&] { required(runMode, "runMode") = ACL_HOST; });
}

aclError aclrtGetDeviceInfo(uint32_t deviceId, aclrtDevAttr attr, int64_t* value) {
  return call(__func__, [&] {
    check_device(deviceId);
    required(value, "value") = attribute(attr);
  });
}

aclError aclGetDeviceCapability(uint32_t deviceId, aclDeviceInfo deviceInfo, int64_t* value) {
  return call(__func__, [&] {
    check_device(deviceId);
    required(value, "value") = attribute(attribute_for(deviceInfo));
  });
}

const char* aclrtGetSocName() {
  const char* name = nullptr;
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the names are literals.
  call(__func__, [&] { name = Device::get().settings().chip->name; });
  return name;
}

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
  return call(__func__, [&] {
    aclrtContext& result = required(context, "context");
    check_device(deviceId);
    result = Runtime::get().create_context();
  });
}

aclError aclrtDestroyContext(aclrtContext context) {
  return call(__func__, [&] { Runtime::get().destroy_context(context); });
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  return call(__func__, [&] { Runtime::get().set_context(context); });
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  return call(__func__, [&] {
    aclrtContext& result = required(context, "context");
    result = Runtime::get().context();
  });
}

aclFloat16 aclFloatToFloat16(float value) { return std::bit_cast<aclFloat16>(half(value)); }
float aclFloat16ToFloat(aclFloat16 value) { return std::bit_cast<half>(value); }

size_t aclDataTypeSize(aclDataType dataType) {
  switch (dataType) {
    case ACL_INT8:
    case ACL_UINT8:
    case ACL_BOOL:
    case ACL_HIFLOAT8:
    case ACL_FLOAT8_E5M2:
    case ACL_FLOAT8_E4M3FN:
    case ACL_FLOAT8_E8M0:
      return 1;
    case ACL_FLOAT16:
    case ACL_BF16:
    case ACL_INT16:
    case ACL_UINT16:
      return 2;
    case ACL_FLOAT:
    case ACL_INT32:
    case ACL_UINT32:
    case ACL_COMPLEX32:
      return 4;
    case ACL_DOUBLE:
    case ACL_INT64:
    case ACL_UINT64:
    case ACL_COMPLEX64:
      return 8;
    case ACL_COMPLEX128:
      return 16;
    default:
      return 0;
  }
}
