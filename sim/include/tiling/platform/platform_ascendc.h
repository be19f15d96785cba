// What host code can ask about the chip.
#pragma once

#include <stdint.h>

namespace fe {
class PlatFormInfos;
}

enum class NpuArch : uint32_t {
  DAV_1001 = 1001,
  DAV_2002 = 2002,
  DAV_2201 = 2201,
  DAV_3002 = 3002,
  DAV_3510 = 3510,
  DAV_RESV = 0xFFFF
};

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };

/// Atlas A2 and A3 are both ASCEND910B. The rest are here for code that compares with them.
enum class SocVersion {
  ASCEND910,
  ASCEND910B,
  ASCEND310P,
  ASCEND310B,
  ASCEND950,
  ASCEND910_55,
  ASCEND910_95 = ASCEND950,
  ASCEND310 = 8,
  ASCEND910_93 = 11,
  RESERVED_VERSION = 99999
};

enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

/// There is one simulated chip, so every instance describes that.
class PlatformAscendC {
 public:
  explicit PlatformAscendC(fe::PlatFormInfos* /*info*/) {}

  uint32_t GetCoreNumAiv() const;
  uint32_t GetCoreNumAic() const { return (GetCoreNumAiv() + 1) / 2; }
  uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
  /// Only Ascend 310P has cores of this third kind.
  uint32_t GetCoreNumVector() const { return 0; }

  void GetCoreMemSize(const CoreMemType& type, uint64_t& bytes) const;
  void ReserveLocalMemory(ReservedSize size) { reserved_ = 8192U << static_cast<int>(size); }
  uint32_t GetLibApiWorkSpaceSize() const { return 16U << 20; }

  SocVersion GetSocVersion() const { return SocVersion::ASCEND910B; }
  NpuArch GetCurNpuArch() const { return NpuArch::DAV_2201; }

 private:
  uint32_t reserved_ = 0;
};

class PlatformAscendCManager {
 public:
  /// Null if `chip` is given and is not an Atlas A2 or A3 chip.
  static PlatformAscendC* GetInstance(const char* chip = nullptr);
};

}  // namespace platform_ascendc
