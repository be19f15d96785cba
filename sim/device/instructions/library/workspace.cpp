// The workspace, and filling global memory.
#include "tilecast_sim/workspace.h"

#include "sim/device/instructions/atomic.h"
#include "sim/device/instructions/library/support.h"

namespace tilecast_sim {
namespace {

std::uint8_t* as_pointer(std::uint64_t address) {
  return reinterpret_cast<std::uint8_t*>(pointer_to(address));
}

void mark_as_workspace(const Core& core, std::uint64_t address) {
  const Allocation* allocation =
      core.access("workspace", Mode::read, Global{address}, {}).allocation;
  if (allocation != nullptr) allocation->is_workspace = true;
}

}  // namespace

void set_system_workspace(uint8_t* workspace, bool replaces, Site site) {
  std::uint64_t& address = Core::enter(site).registers.system_workspace;
  if (replaces || address == 0) address = reinterpret_cast<std::uint64_t>(workspace);
}

uint8_t* system_workspace(Site site) {
  Core& core = Core::enter(site);
  if (core.registers.system_workspace == 0) {
    core.warning(Check::bad_parameter, site,
                 "GetSysWorkSpacePtr gives null, as nothing has set the system workspace")
        .fix("call SetSysWorkspace first");
  }
  return as_pointer(core.registers.system_workspace);
}

uint8_t* user_workspace(uint8_t* workspace, Site site) {
  const Core& core = Core::enter(site);
  const std::uint64_t system = core.registers.system_workspace;
  mark_as_workspace(core, system != 0 ? system : reinterpret_cast<std::uint64_t>(workspace));
  return system != 0 ? as_pointer(system + core.architecture().system_workspace_bytes) : workspace;
}

void fill_global(const char* name, const Global& dst, uint64_t count, uint64_t bits,
                 uint32_t element, Site site) {
  Core& core = Core::enter(site);
  if (count == 0) return;
  const std::optional<Local> space = find_scratch(core, nullptr, kBlockBytes, name, site);
  if (!space) return;
  const Bursts to = {dst.address, std::min<std::uint64_t>(count, 1ULL << 48) * element};
  const Bursts from = {space->address, std::min<std::uint64_t>({space->end - space->address,
                                                                255 * kRepeatBytes, to.length})};
  const Access pattern = core.access("the temporary buffer", Mode::write, *space, {&from, 1});
  core.registers.reset_mask({name, site});
  if (!core.issue({name,
                   site,
                   Pipe::vector,
                   Family::move,
                   {&pattern, 1},
                   nullptr,
                   repeats_for(from.length),
                   from.length / element}))
    return;
  for (std::uint64_t at = 0; at < from.length; at += element)
    std::memcpy(core.ub(from.begin + at), &bits, element);
  order_inside(core, {Pipe::vector, Pipe::mte3}, name, site);

  const Atomic atomic = core.registers.atomic;
  const std::array accesses = {
      core.access("dst", atomic == Atomic::none ? Mode::write : Mode::atomic, dst, {&to, 1}),
      core.access(pattern.name, Mode::read, *space, {&from, 1})};
  if (!core.issue({name, site, Pipe::mte3, Family::dma, accesses})) return;
  const Range writable = to.hull() & accesses[0].allowed;
  for (std::uint64_t at = writable.begin; at < writable.end; at += from.length) {
    const std::uint64_t bytes = std::min(from.length, writable.end - at);
    if (atomic == Atomic::none) {
      std::memcpy(pointer_to(at), core.ub(from.begin), bytes);
    } else {
      combine(atomic, core.registers.atomic_type, pointer_to(at), core.ub(from.begin), bytes);
    }
  }
  if (name != std::string_view("InitOutput")) core.barrier(Pipe::mte3, name, site);
  // The user cannot see the temporary buffer, so its next use is not held against them.
  order_inside(core, {Pipe::mte3, Pipe::vector}, name, site);
}

}  // namespace tilecast_sim
