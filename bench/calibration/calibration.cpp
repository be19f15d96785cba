#include "bench/calibration/calibration.h"

#include <stdexcept>

#include "sim/device/machine/device.h"
#include "sim/listeners/timing/profiler.h"

namespace calibration {

using namespace tilecast_sim;

Profile profile(const char* chip, int blocks, const std::function<void()>& kernel, bool may_race) {
  Device& device = Device::get();
  Settings settings = device.settings();
  settings.chip = find_chip(chip);
  settings.cores = settings.chip->vector_cores;
  settings.announces = false;
  device.configure(settings);
  Profiler profiler;
  device.add_listener(profiler);
  const auto body = [&kernel] {
    AscendC::InitSocState();
    kernel();
  };
  const Outcome outcome = device.run({"calibration", Site::here(), blocks, body});
  device.remove_listener(profiler);
  for (const Finding& finding : outcome.findings.list()) {
    if (!may_race || finding.check != Check::pipe_race) throw std::runtime_error(to_text(finding));
  }
  return profiler.take_profiles().front();
}

Buffer::Buffer(std::uint64_t bytes)
    : allocation_(Device::get().allocate(bytes, round_up(bytes, kBlockBytes),
                                         Allocation::Kind::device, Site::here())) {
  if (allocation_ == nullptr) throw std::runtime_error("there is no room for a buffer");
  Device::get().note_copy(pointer_to(allocation_->bytes.begin), nullptr, bytes, Site::here());
}

Buffer::~Buffer() { Device::get().free(*allocation_); }

}  // namespace calibration
