// The older way to ask about the chip.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tiling/platform/platform_ascendc.h"

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

class PlatFormInfos {
 public:
  uint32_t GetCoreNum() const { return chip().GetCoreNum(); }
  uint32_t GetCoreNumByType(const std::string& type) const {
    return type == "VectorCore" ? chip().GetCoreNumAiv() : chip().GetCoreNumAic();
  }
  void GetLocalMemSize(const LocalMemType& type, uint64_t& bytes) const {
    chip().GetCoreMemSize(static_cast<platform_ascendc::CoreMemType>(type), bytes);
  }

  /// False for a key that is not known here.
  bool GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const;
  bool GetPlatformResWithLock(const std::string& section, const std::string& key,
                              std::string& value) const {
    return GetPlatformRes(section, key, value);
  }

 private:
  static platform_ascendc::PlatformAscendC chip() {
    return platform_ascendc::PlatformAscendC(nullptr);
  }
};

}  // namespace fe

// CANN's header has these, and projects rely on them.
using std::map;
using std::string;
using std::vector;
