// C++14, like tiling.h.
#pragma once

#include <cstdint>

#include "ascend/shipped/resources.h"
#include "tiling/platform/platform_ascendc.h"

namespace tilecast {
namespace ascend {

/// All zeros if the runtime does not know the chip.
inline Platform ask_platform() {
  const platform_ascendc::PlatformAscendC* chip =
      platform_ascendc::PlatformAscendCManager::GetInstance();
  if (chip == nullptr) return {};
  std::uint64_t ub_bytes = 0;
  chip->GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub_bytes);
  return {chip->GetCoreNumAiv(), static_cast<std::int64_t>(ub_bytes)};
}

}  // namespace ascend
}  // namespace tilecast
