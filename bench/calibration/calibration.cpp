#include "bench/calibration/calibration.h"

#include <stdexcept>

#include "sim/device/machine/device.h"
#include "sim/listeners/timing/profiler.h"

namespace calibration {

using namespace tilecast_sim;

void use_chip(const Chip& chip) {
  Settings settings = Device::get().settings();
  settings.chip = &chip;
  settings.cores = chip.vector_cores;
  settings.megahertz = 0;
  settings.announces = false;
  Device::get().configure(settings);
}

void launch(int blocks, const std::function<void()>& kernel, bool may_race) {
  const auto body = [&kernel] {
    AscendC::InitSocState();
    kernel();
  };
  Launch it = {"calibration", Site::here(), blocks, body};
  it.architecture = &architecture_of(*Device::get().settings().chip);
  // The vendor's Add sample for Ascend 950 also takes what the compiler usually keeps back.
  if (it.architecture->has_vector_registers) it.released_ub_bytes = it.architecture->scratch_bytes;
  const Outcome outcome = Device::get().run(it);
  for (const Finding& finding : outcome.findings.list()) {
    if (!may_race || finding.check != Check::pipe_race) throw std::runtime_error(to_text(finding));
  }
}

Profile profile(const char* chip, int blocks, const std::function<void()>& kernel) {
  use_chip(*find_chip(chip));
  Profiler profiler;
  const Listening listening(profiler);
  launch(blocks, kernel);
  return profiler.take_profiles().front();
}

Listening::Listening(Listener& listener) : listener_(listener) {
  Device::get().add_listener(listener);
}
Listening::~Listening() { Device::get().remove_listener(listener_); }

Buffer::Buffer(std::uint64_t bytes)
    : allocation_(Device::get().allocate(bytes, round_up(bytes, kBlockBytes),
                                         Allocation::Kind::device, Site::here())) {
  if (allocation_ == nullptr) throw std::runtime_error("there is no room for a buffer");
  Device::get().note_copy(pointer_to(allocation_->bytes.begin), nullptr, bytes, Site::here());
}

Buffer::~Buffer() { Device::get().free(*allocation_); }

}  // namespace calibration
