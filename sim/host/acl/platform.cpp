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
  constexpr std::uint64_t kKeptBack = 256;  // The vendor's runtime passes messages there.
  // clang-format off
  switch (type) {
    case CoreMemType::L0_A:
    case CoreMemType::L0_B: return 64 << 10;
    case CoreMemType::L0_C: return 128 << 10;
    case CoreMemType::L1: return (512 << 10) - kKeptBack;
    case CoreMemType::L2: return static_cast<std::uint64_t>(chip.l2_mib) << 20;
    case CoreMemType::UB: return kUbBytes - kKeptBack;
    case CoreMemType::HBM: return static_cast<std::uint64_t>(chip.hbm_gib) << 30;
    case CoreMemType::FB: return 2 << 10;
    case CoreMemType::BT: return 1 << 10;
    default: return 0;
  }
  // clang-format on
}

}  // namespace

uint32_t PlatformAscendC::GetCoreNumAiv() const { return current_settings().cores; }

void PlatformAscendC::GetCoreMemSize(const CoreMemType& type, uint64_t& bytes) const {
  bytes = bytes_of(type, *current_settings().chip) - (type == CoreMemType::UB ? reserved_ : 0);
}

PlatformAscendC* PlatformAscendCManager::GetInstance(const char* chip) {
  static PlatformAscendC platform(nullptr);
  return chip == nullptr || find_chip(chip) != nullptr ? &platform : nullptr;
}

}  // namespace platform_ascendc
