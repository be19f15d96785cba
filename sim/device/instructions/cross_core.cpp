#include "tilecast_sim/cross_core.h"

#include <cstring>

#include "sim/device/machine/core.h"

namespace tilecast_sim {
namespace {

/// The card reads only the low bits of an id.
constexpr std::uint16_t kCoreFlagIds = 16;

/// Stops the block, after a finding, if either workspace is too small.
bool has_workspaces(Core& core, const char* name, const Global& gm, const Bursts& in_gm,
                    const Local& ub, std::uint64_t ub_bytes, Site site) {
  const Bursts in_ub = {ub.address, ub_bytes};
  for (const Access& access : {core.access("gmWorkspace", Mode::write, gm, {&in_gm, 1}),
                               core.access("ubWorkspace", Mode::write, ub, {&in_ub, 1})}) {
    if (access.allowed.holds(access.hull)) continue;
    core.note_memory(core.error(Check::out_of_bounds, site, "{} needs {} as its {}", name,
                                Core::describe(access, access.hull), access.name),
                     access)
        .fix("make that workspace larger");
    core.stop();
    return false;
  }
  return true;
}

void warn_of_kernel_type(Core& core, bool within_pair, Site site) {
  if (within_pair) {
    core.warning(Check::flag_misuse, site,
                 "CrossCoreSetFlag in mode 1 is promised only to kernels that have a Cube core")
        .note("blocks 2n and 2n + 1 are taken to share an AI Core")
        .fix("use mode 0, or IBSet and IBWait");
  } else if (!core.registers.has_hardware_barrier) {
    core.warning(Check::flag_misuse, site,
                 "CrossCoreSetFlag needs the hardware scheduler, which a vector-only kernel is not "
                 "promised")
        .fix("declare the kernel __mix__(0, 1), or KERNEL_TYPE_MIX_AIV_1_0");
  }
}

}  // namespace

void set_core_flag(bool within_pair, pipe_t pipe, uint16_t id, Site site) {
  Core& core = Core::enter(site);
  core.require_call("CrossCoreSetFlag", site);
  Pipe from = pipe == PIPE_V ? Pipe::vector : pipe == PIPE_MTE2 ? Pipe::mte2 : Pipe::mte3;
  if (pipe == PIPE_S || pipe == PIPE_ALL) {
    core.error(Check::bad_parameter, site, "CrossCoreSetFlag takes neither PIPE_S nor PIPE_ALL")
        .fix("name the pipe whose work the others wait for: PIPE_MTE3 after a copy to GM");
    core.drain("CrossCoreSetFlag", site);
    from = Pipe::scalar;
  }
  warn_of_kernel_type(core, within_pair, site);
  Signals* signals = core.reach_signals();
  if (signals == nullptr) return;
  const std::int64_t first = within_pair ? core.index() / 2 * 2 : 0;
  const std::int64_t members = within_pair ? 2 : core.launch().blocks;
  const std::int64_t flag = id % kCoreFlagIds;
  const auto promise =
      signals->flags[{flag, first, members}].set(core.index(), members, core.promise(from));
  for (std::int64_t block = first; promise && block < first + members; ++block)
    signals->raised[{flag, block}].push_back(promise);
}

void wait_core_flag(uint16_t id, Site site) {
  Core& core = Core::enter(site);
  core.require_call("CrossCoreWaitFlag", site);
  Signals* signals = core.reach_signals();
  if (signals == nullptr) return;
  auto& raised = signals->raised[{id % kCoreFlagIds, core.index()}];
  if (!core.wait({[&] { return !raised.empty(); }, site,
                  fmt::format("CrossCoreWaitFlag waits for flag {}, which not every core of its "
                              "group sets",
                              id % kCoreFlagIds),
                  "have every block call CrossCoreSetFlag once for each wait, even one that has no "
                  "work"}))
    return;
  core.rely_on(*raised.front());
  raised.pop_front();
}

void pass_slot(bool sets, const Global& gm, const Local& ub, int64_t slots, int32_t block,
               int32_t event, Site site) {
  Core& core = Core::enter(site);
  const char* name = sets ? "IBSet" : "IBWait";
  const std::uint64_t address =
      gm.address + static_cast<std::uint64_t>(slots * event + block) * kBlockBytes;
  if (!has_workspaces(core, name, gm, {address, kBlockBytes}, ub, kBlockBytes, site)) return;
  Signals* signals = core.reach_signals();
  if (signals == nullptr) return;
  core.drain(name, site);
  const std::int32_t before = sets ? 0 : 1;
  const std::int32_t after = 1 - before;
  void* word = pointer_to(address);
  if (!core.wait({[&] { return std::memcmp(word, &before, sizeof before) == 0; }, site,
                  fmt::format("{} waits for event {} of block {} to be {}, and no core does that",
                              name, event, block, sets ? "cleared" : "set"),
                  "clear the workspace before the launch, and pair each IBSet with one IBWait"}))
    return;
  std::memcpy(word, &after, sizeof after);
  // A set waits for the wait before it, so both hand on what they know.
  Progress& slot = signals->slots[address];
  core.rely_on(slot);
  slot = core.promise(Pipe::scalar);
}

void step_in_ring(RingStep step, const Global& gm, const Local& ub, Site site) {
  Core& core = Core::enter(site);
  const char* name = step == RingStep::init   ? "InitDetermineComputeWorkspace"
                     : step == RingStep::wait ? "WaitPreBlock"
                                              : "NotifyNextBlock";
  core.require_call(name, site);
  const std::int64_t blocks = core.launch().blocks;
  const std::uint64_t bytes = blocks * std::uint64_t{kBlockBytes};
  if (!has_workspaces(core, name, gm, {gm.address, bytes}, ub, bytes + sizeof(std::int32_t), site))
    return;
  core.drain(name, site);
  if (step == RingStep::init) return;
  Signals* signals = core.reach_signals();
  if (signals == nullptr) return;
  Signals::Link& own = signals->ring[{gm.address, core.index()}];
  if (step == RingStep::notify) {
    Signals::Link& next = signals->ring[{gm.address, (core.index() + 1) % blocks}];
    next.promise = core.promise(Pipe::scalar);
    ++next.was_notified;
    ++own.notified;
    return;
  }
  // The first block starts each round, once the last has ended the one before.
  const std::uint64_t needed = own.notified + (core.index() == 0 ? 0 : 1);
  if (core.wait({[&] { return own.was_notified >= needed; }, site,
                 "WaitPreBlock waits for a block that does not call NotifyNextBlock",
                 "have every block call both, equally often"}))
    core.rely_on(own.promise);
}

}  // namespace tilecast_sim
