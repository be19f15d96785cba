#include "api/backends.h"

#include <array>
#include <cstdlib>

#include "core/refuse.h"

namespace tilecast {
namespace {

constexpr std::array<std::string_view, 3> kBackendNames = {"cpu", "sim", "npu"};

}  // namespace

std::string_view name_of(Backend backend) {
  return kBackendNames[static_cast<std::size_t>(backend)];
}

Backend backend_named(std::string_view name) {
  for (std::size_t i = 0; i < kBackendNames.size(); ++i) {
    if (name == kBackendNames[i]) return static_cast<Backend>(i);
  }
  throw ValueError(fmt::format("backend must be cpu, sim or npu, but is '{}'", name));
}

Backend backend_from_environment() {
  const char* setting = std::getenv("TILECAST_BACKEND");
  const std::string_view name = setting != nullptr ? setting : "";
  if (name.empty() || name == "cpu") return Backend::cpu;
  if (name == name_of(kAscendBackend)) return kAscendBackend;
  throw ValueError(fmt::format("TILECAST_BACKEND must be cpu or {}, but is '{}'",
                               name_of(kAscendBackend), name));
}

void check_backend(const char* who, Backend backend) {
  if (backend == Backend::cpu || backend == kAscendBackend) return;
  const auto index = static_cast<std::size_t>(backend);
  if (index >= kBackendNames.size()) {
    refuse<ValueError>(who, "backend has the unknown code {}", index);
  }
  refuse<ValueError>(who, "backend {} is not in this build, which has cpu and {}",
                     kBackendNames[index], name_of(kAscendBackend));
}

}  // namespace tilecast
