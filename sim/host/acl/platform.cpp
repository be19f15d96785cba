#include "sim/device/machine/device.h"
#include "sim/host/acl/call.h"
#include "tiling/platform/platform_ascendc.h"

namespace platform_ascendc {
namespace {

using namespace tilecast_sim;

Settings current_settings() {
  Settings settings;
  acl::call("PlatformAscendC", [&] { settings = Device::get().settings(); });
  return settings;
}

std::uint64_t bytes_of(CoreMemType type, const Chip& chip) {
  const Architecture& it = architecture_of(chip);
  // clang-format off
  switch (type) {
    case CoreMemType::L0_A: return it.cube.l0_a;
    case CoreMemType::L0_B: return it.cube.l0_b;
    case CoreMemType::L0_C: return it.cube.l0_c;
    case CoreMemType::L1: return it.cube.l1 - it.kept_back_bytes;
    case CoreMemType::L2: return static_cast<std::uint64_t>(chip.l2_mib) << 20;
    case CoreMemType::UB: return it.ub_bytes - it.kept_back_bytes;
    case CoreMemType::HBM: return static_cast<std::uint64_t>(chip.hbm_gib) << 30;
    case CoreMemType::FB: return it.cube.fixpipe;
    case CoreMemType::BT: return it.cube.bias;
    default: return 0;
  }
  // clang-format on
}

}  // namespace

uint32_t PlatformAscendC::GetCoreNumAiv() const { return current_settings().cores; }

uint32_t PlatformAscendC::GetCoreNumAic() const {
  const Settings settings = current_settings();
  const int share = architecture_of(*settings.chip).vector_cores_per_cube;
  return (settings.cores + share - 1) / share;
}

uint32_t PlatformAscendC::GetCoreNumVector() const {
  return current_settings().chip->extra_vector_cores;
}

uint32_t PlatformAscendC::GetLibApiWorkSpaceSize() const {
  return architecture_of(*current_settings().chip).system_workspace_bytes;
}

void PlatformAscendC::GetCoreMemSize(const CoreMemType& type, uint64_t& bytes) const {
  bytes = bytes_of(type, *current_settings().chip) - (type == CoreMemType::UB ? reserved_ : 0);
}

SocVersion PlatformAscendC::GetSocVersion() const {
  return static_cast<SocVersion>(architecture_of(*current_settings().chip).soc_version);
}

NpuArch PlatformAscendC::GetCurNpuArch() const {
  return static_cast<NpuArch>(architecture_of(*current_settings().chip).number);
}

PlatformAscendC* PlatformAscendCManager::GetInstance(const char* chip) {
  static PlatformAscendC platform(nullptr);
  return chip == nullptr || find_chip(chip) != nullptr ? &platform : nullptr;
}

}  // namespace platform_ascendc
