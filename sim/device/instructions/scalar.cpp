// GetValue, SetValue, operator() and tensors placed by hand.
#include "sim/device/instructions/scalar.h"

#include <algorithm>
#include <cstring>

#include "tilecast_sim/tensor.h"

namespace tilecast_sim {
namespace {

template <class Place>
void load(const Place& from, void* value, std::uint32_t bytes, Site site) {
  const std::byte* element =
      scalar_access(Core::enter(site), "GetValue", Mode::read, from, bytes, site);
  if (element != nullptr) {
    std::memcpy(value, element, bytes);
  } else {
    std::memset(value, 0, bytes);
  }
}

template <class Place>
void store(const Place& to, const void* value, std::uint32_t bytes, Site site) {
  std::byte* element = scalar_access(Core::enter(site), "SetValue", Mode::write, to, bytes, site);
  if (element != nullptr) std::memcpy(element, value, bytes);
}

Local tensor_of(const Local& place) { return place; }
Local tensor_of(const Global& /*place*/) { return {}; }
std::byte* host_address(const Core& core, const Local& place) { return core.ub(place.address); }
std::byte* host_address(const Core& /*core*/, const Global& place) {
  return pointer_to(place.address);
}

template <class Place>
void* refer(const Place& element, std::uint32_t bytes, bool instrumented, Site site) {
  Core& core = Core::enter(site);
  const Bursts burst = {element.address, bytes};
  const Access access = core.access("", Mode::read, element, {&burst, 1});
  if (!access.allowed.holds(access.hull)) {
    // The reference must lead somewhere harmless, where the access would not be seen. So it is
    // announced now.
    scalar_access(core, "operator()", Mode::read, element, bytes, site);
    alignas(16) static thread_local std::array<std::byte, 16> nowhere;
    if (bytes > nowhere.size()) core.leave();
    nowhere = {};
    return nowhere.data();
  }
  // The compiler orders the call, and so does it even if the result is never used.
  core.sync_automatically({"operator()", site, Pipe::scalar, Family::scalar, {&access, 1}});
  std::byte* address = host_address(core, element);
  if (!instrumented) {
    core.expose(access);
    Core::enter(site);  // Leaves, if the bytes could not be saved.
    core.warning(
            Check::out_of_bounds, site,
            "only the bounds of operator() are checked, and its result counts as never written")
        .fix("use GetValue and SetValue, or build with `tilecast cc` and without -fsanitize");
  }
  std::shift_right(core.references.begin(), core.references.end(), 1);
  core.references[0] = {reinterpret_cast<std::uint64_t>(address), tensor_of(element), site};
  return address;
}

bool issue_scalar(Core& core, const char* name, const Access& access, Site site,
                  bool through_pointer) {
  Instruction instruction = {name, site, Pipe::scalar, Family::scalar, {&access, 1}};
  instruction.through_pointer = through_pointer;
  instruction.escapes_auto_sync = access.space == Space::gm && std::strcmp(name, "SetValue") == 0;
  return core.issue(instruction);
}

}  // namespace

std::byte* scalar_access(Core& core, const char* name, Mode mode, const Local& place,
                         std::uint64_t bytes, Site site, bool through_pointer) {
  const Bursts burst = {place.address, bytes};
  Access access = core.access("the tensor", mode, place, {&burst, 1});
  access.alignment = 1;
  return issue_scalar(core, name, access, site, through_pointer) ? core.ub(place.address) : nullptr;
}

std::byte* scalar_access(Core& core, const char* name, Mode mode, const Global& place,
                         std::uint64_t bytes, Site site, bool through_pointer) {
  const Bursts burst = {place.address, bytes};
  const Access access = core.access("the tensor", mode, place, {&burst, 1});
  const bool issued = issue_scalar(core, name, access, site, through_pointer);
  return issued && access.allowed.holds(access.hull) ? pointer_to(place.address) : nullptr;
}

void load_scalar(const Local& from, void* value, uint32_t bytes, Site site) {
  load(from, value, bytes, site);
}
void load_scalar(const Global& from, void* value, uint32_t bytes, Site site) {
  load(from, value, bytes, site);
}
void store_scalar(const Local& to, const void* value, uint32_t bytes, Site site) {
  store(to, value, bytes, site);
}
void store_scalar(const Global& to, const void* value, uint32_t bytes, Site site) {
  store(to, value, bytes, site);
}

void* refer_to(const Local& element, uint32_t bytes, bool instrumented, Site site) {
  return refer(element, bytes, instrumented, site);
}

void* refer_to(const Global& element, uint32_t bytes, bool instrumented, Site site) {
  return refer(element, bytes, instrumented, site);
}

uint64_t physical_address(const Local& tensor, Site site) {
  Core& core = Core::enter(site);
  const Bursts all = {0, core.ub().size()};
  core.expose(core.access("", Mode::write, tensor, {&all, 1}));
  core.buffers.note_pointer_into(tensor);
  return core.ub().base() + tensor.address;
}

Local place_by_hand(bool in_ub, uint64_t address, uint64_t bytes, Site site) {
  Core& core = Core::enter(site);
  const std::uint64_t end = round_up(address + bytes, kBlockBytes);
  if (!in_ub) {
    core.error(Check::bad_parameter, site, TILECAST_NO_CUBE);
    core.stop();
    return {};
  }
  // The vendor's own templates for Ascend 950 declare too much, and then call SetBufferLen.
  if (end > core.ub().size() && !core.architecture().has_vector_registers) {
    core.warning(Check::ub_overflow, site, "this tensor would end at byte {} of UB, which has {}",
                 end, core.ub().size())
        .fix("declare only the elements that are used; touching one past UB is an error");
  }
  return {address, static_cast<std::uint32_t>(address),
          static_cast<std::uint32_t>(std::min<std::uint64_t>(end, UINT32_MAX)), Local::kByHand};
}

}  // namespace tilecast_sim
