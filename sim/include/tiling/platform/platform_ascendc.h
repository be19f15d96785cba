// What host code can ask about the chip.
#pragma once

#include <stdint.h>

namespace fe {
class PlatFormInfos;
}

// clang-format off
enum class NpuArch : uint32_t {
  DAV_1001 = 1001, DAV_1002 = 1002, DAV_1003 = 1003, DAV_1004 = 1004, DAV_1999 = 1999,
  DAV_2002 = 2002, DAV_2003 = 2003, DAV_2004 = 2004, DAV_2006 = 2006, DAV_2102 = 2102,
  DAV_2103 = 2103, DAV_2104 = 2104, DAV_2201 = 2201, DAV_3002 = 3002, DAV_3003 = 3003,
  DAV_3004 = 3004, DAV_3102 = 3102, DAV_3103 = 3103, DAV_3113 = 3113, DAV_3502 = 3502,
  DAV_3505 = 3505, DAV_3510 = 3510, DAV_3801 = 3801, DAV_5101 = 5101, DAV_5102 = 5102,
  DAV_5161 = 5161, DAV_5162 = 5162, DAV_9201 = 9201, DAV_9202 = 9202, DAV_9301 = 9301,
  DAV_RESV = 0xFFFF
};
// clang-format on

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };

/// Atlas A2 and A3 are both ASCEND910B. Most others are here only for code that compares with them.
// clang-format off
enum class SocVersion {
  ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND950, ASCEND910_55,
  ASCEND910_95 = ASCEND950,
  AS31XM1, ASCEND031, ASCEND035, ASCEND310, ASCEND610, ASCEND610Lite, ASCEND910_93, BS9SX1A,
  BS9SX2A, HI3796CV300CS, HI3796CV300ES, MC61AM21A, MC62, SD3403, KIRINX90, KIRIN9030, MC32DM11A,
  ASCEND350,
  RESERVED_VERSION = 99999
};
// clang-format on

enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

/// There is one simulated chip, so every instance describes that.
class PlatformAscendC {
 public:
  explicit PlatformAscendC(fe::PlatFormInfos* /*info*/) {}

  uint32_t GetCoreNumAiv() const;
  uint32_t GetCoreNumAic() const;
  uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
  /// Only Ascend 310P has cores of this third kind.
  uint32_t GetCoreNumVector() const;

  void GetCoreMemSize(const CoreMemType& type, uint64_t& bytes) const;
  void ReserveLocalMemory(ReservedSize size) { reserved_ = 8192U << static_cast<int>(size); }
  uint32_t GetLibApiWorkSpaceSize() const;

  SocVersion GetSocVersion() const;
  NpuArch GetCurNpuArch() const;

 private:
  uint32_t reserved_ = 0;
};

class PlatformAscendCManager {
 public:
  /// Null if `chip` is given and is not simulated.
  static PlatformAscendC* GetInstance(const char* chip = nullptr);
};

}  // namespace platform_ascendc
