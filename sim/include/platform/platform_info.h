// The chip, for code that has no context to ask.
#pragma once

#include "platform/platform_infos_def.h"

namespace fe {

struct PlatformInfo {
  struct {
    std::string short_soc_version;
  } str_info;
  struct {
    uint32_t ai_core_cnt = 0;
    uint32_t vector_core_cnt = 0;
  } soc_info;
};

struct OptionalInfo {};

class PlatformInfoManager {
 public:
  static PlatformInfoManager& Instance() {
    static PlatformInfoManager manager;
    return manager;
  }

  uint32_t GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& /*options*/) const {
    const PlatFormInfos chip;
    chip.GetPlatformRes("version", "Short_SoC_version", info.str_info.short_soc_version);
    info.soc_info.ai_core_cnt = chip.GetCoreNumByType("AiCore");
    info.soc_info.vector_core_cnt = chip.GetCoreNumByType("VectorCore");
    return 0;
  }
};

}  // namespace fe
