#include "sim/device/machine/device.h"

#include "sim/device/machine/announcer.h"

namespace tilecast_sim {
namespace {

Range in_gm(const Memory& memory, const void* address, std::uint64_t bytes) {
  const auto begin = reinterpret_cast<std::uint64_t>(address);
  const Allocation* allocation = memory.near(begin);
  if (allocation == nullptr || allocation->kind == Allocation::Kind::host) return {};
  return {begin, begin + bytes};
}

}  // namespace

Device::Device(Settings settings, std::vector<std::unique_ptr<Listener>> listeners)
    : settings_(std::move(settings)), owned_listeners_(std::move(listeners)) {
  for (const auto& listener : owned_listeners_) listeners_.push_back(listener.get());
}

Settings Device::settings() {
  const auto guard = lock();
  return settings_;
}

void Device::configure(const Settings& settings) {
  const auto guard = lock();
  settings_ = settings;
}

void Device::add_listener(Listener& listener) {
  const auto guard = lock();
  listeners_.push_back(&listener);
}

void Device::remove_listener(Listener& listener) {
  const auto guard = lock();
  std::erase(listeners_, &listener);
}

const Allocation* Device::allocate(std::uint64_t bytes, std::uint64_t padded_bytes,
                                   Allocation::Kind kind, Site site) {
  const auto guard = lock();
  const std::uint64_t capacity = static_cast<std::uint64_t>(settings_.chip->hbm_gib) << 30;
  if (padded_bytes > capacity - std::min(capacity, memory_.device_bytes_in_use())) return nullptr;
  const Allocation* allocation = memory_.allocate(bytes, padded_bytes, kind, site);
  if (allocation == nullptr) return nullptr;
  for (Listener* listener : listeners_) listener->on_allocate(*allocation);
  return allocation;
}

void Device::free(const Allocation& allocation) {
  const auto guard = lock();
  for (Listener* listener : listeners_) listener->on_free(allocation);
  memory_.free(allocation);
}

const Allocation* Device::allocation_near(const void* address) {
  const auto guard = lock();
  return memory_.near(reinterpret_cast<std::uint64_t>(address));
}

std::uint64_t Device::bytes_in_use() {
  const auto guard = lock();
  return memory_.device_bytes_in_use();
}

Findings Device::note_copy(const void* to, const void* from, std::uint64_t bytes, Site site) {
  const auto guard = lock();
  Findings findings;
  for (Listener* listener : listeners_) {
    listener->on_copy(in_gm(memory_, to, bytes), in_gm(memory_, from, bytes), site, findings);
  }
  report(findings);
  return findings;
}

Outcome Device::run(const Launch& launch) {
  const auto guard = lock();
  Outcome outcome;
  if (launch.blocks < 1 || launch.blocks > kMostBlocks) {
    outcome.findings.error(Check::bad_parameter, launch.site,
                           "{} is launched with {} blocks, but must have 1 to {}", launch.kernel,
                           launch.blocks, kMostBlocks);
  } else {
    const Settings settings = suited_to(*launch.architecture, settings_);
    Announcer::get().begin_launch(settings);
    try {
      outcome = run_launch({launch, settings, memory_, listeners_});
    } catch (const std::exception&) {
      Announcer::get().release();
      Announcer::get().end_launch({});
      throw;
    }
    Announcer::get().end_launch(outcome.findings);
  }
  report(outcome.findings);
  return outcome;
}

void Device::report(const Findings& findings) {
  const auto guard = lock();
  untaken_.append(findings);
  for (const Finding& finding : findings.list()) {
    for (Listener* listener : listeners_) listener->on_finding(finding);
  }
  Announcer::get().announce(findings, settings_);
}

std::vector<Finding> Device::take_findings() {
  const auto guard = lock();
  return std::exchange(untaken_, {}).list();
}

}  // namespace tilecast_sim
