#pragma once

#include "exe_graph/runtime/tiling_context.h"
#include "op_common/log/log.h"

namespace Ops {
namespace Base {

template <typename Context>
uint32_t GetAivCoreNum(const Context* context) {
  return platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
}

template <typename Context>
uint32_t GetAicCoreNum(const Context* context) {
  return platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAic();
}

template <typename Context>
uint32_t GetWorkspaceSize(const Context* context) {
  return platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetLibApiWorkSpaceSize();
}

template <typename Context>
uint32_t GetUbSize(const Context* context) {
  uint64_t bytes = 0;
  context->GetPlatformInfo()->GetLocalMemSize(fe::LocalMemType::UB, bytes);
  return static_cast<uint32_t>(bytes);
}

// CANN gives these figures for every chip.
inline uint32_t GetUbBlockSize(const void* /*context*/) { return 32; }
inline uint32_t GetVRegSize(const void* /*context*/) { return 256; }
inline uint32_t GetCacheLineSize(const void* /*context*/) { return 256; }
inline uint32_t GetSectorCacheLineSize(const void* /*context*/) { return 128; }
inline uint32_t GetNddmaDcacheSize(const void* /*context*/) { return 8 << 10; }
inline uint32_t GetSimtMaxThreadNum(const void* /*context*/) { return 2048; }
inline uint32_t GetSimtMaxDCacheSize(const void* /*context*/) { return 128 << 10; }

}  // namespace Base
}  // namespace Ops
