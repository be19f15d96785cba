// What a hand-written op_api/ layer can ask about the chip.
#pragma once

#include <string>

#include "graph/ascend_string.h"
#include "tiling/platform/platform_ascendc.h"

namespace op {

/// Layers compare these by their order, which is not that of platform_ascendc::SocVersion.
// clang-format off
enum class SocVersion {
  ASCEND910, ASCEND910B, ASCEND910_93, ASCEND950, ASCEND910_95 = ASCEND950, ASCEND910E, ASCEND310,
  ASCEND310P, ASCEND310B, ASCEND310C, ASCEND610LITE, KIRINX90, KIRIN9030, ASCEND350,
  RESERVED_VERSION = 99999
};
// clang-format on

class PlatformInfo {
 public:
  SocVersion GetSocVersion() const;
  std::string GetSocLongVersion() const;
  NpuArch GetCurNpuArch() const { return chip_.GetCurNpuArch(); }
  uint32_t GetVectorCoreNum() const { return chip_.GetCoreNumAiv(); }
  uint32_t GetCubeCoreNum() const { return chip_.GetCoreNumAic(); }
  int64_t GetBlockSize() const { return 32; }
  int32_t GetDeviceId() const { return 0; }
  bool Valid() const { return true; }

 private:
  platform_ascendc::PlatformAscendC chip_{nullptr};
};

const PlatformInfo& GetCurrentPlatformInfo();
ge::AscendString ToString(SocVersion version);

}  // namespace op
