// Flags, barriers, the scalar cache and the modes that a core keeps.
#include "tilecast_sim/sync.h"

#include <cstring>

#include "sim/device/instructions/control.h"
#include "tilecast_sim/system.h"

namespace tilecast_sim {
namespace {

/// V_V is no flag: its set is a barrier, and its wait does nothing.
bool is_within_vector_pipe(Route route) {
  return route.from == Pipe::vector && route.to == Pipe::vector;
}

bool is_event_id(Core& core, const char* name, Route route, int id, Site site) {
  constexpr int kFirstReservedId = 6;
  if (!exists(route)) {
    core.error(Check::bad_parameter, site,
               "{} names two pipes that a vector core has no flag between", name)
        .fix("use two of PIPE_S, PIPE_V, PIPE_MTE2 and PIPE_MTE3");
    return false;
  }
  if (id < 0 || id >= kEventIds) {
    core.error(Check::flag_misuse, site, "{} has event id {}, but ids run from 0 to {}", name, id,
               kEventIds - 1)
        .fix("get the id from FetchEventID or AllocEventID");
    return false;
  }
  if (id >= kFirstReservedId) {
    core.warning(Check::flag_misuse, site,
                 "{}<{}> uses event id {}, which the system and the compiler reserve", name,
                 name_of(route), id)
        .fix("use ids 0 to 5");
  }
  return true;
}

/// The software barrier counts up from what it finds in this core's slot.
void check_counters(Core& core, const Global& counters, const Local& copy, std::uint64_t cores,
                    Site site) {
  const Bursts in_gm = {counters.address, cores * kBlockBytes};
  const Bursts in_ub = {copy.address, cores * kBlockBytes};
  for (const Access& access : {core.access("gm", Mode::write, counters, {&in_gm, 1}),
                               core.access("ub", Mode::write, copy, {&in_ub, 1})}) {
    if (access.allowed.holds(access.hull)) continue;
    core.note_memory(core.error(Check::out_of_bounds, site,
                                "SyncAll needs 32 bytes for each of {} cores, which is {}", cores,
                                Core::describe(access, access.hull)),
                     access)
        .fix("give both workspaces 8 int32_t for each core");
    return;
  }
  const auto slot = [&counters](std::uint64_t index) {
    std::int32_t count = 0;
    std::memcpy(&count, pointer_to(counters.address + index * kBlockBytes), sizeof count);
    return count;
  };
  constexpr std::int32_t kMostBarriers = 1 << 24;  // Beyond this, it is garbage and no count.
  const std::int32_t count = slot(core.index() % cores);
  bool are_equal = count > 0 && count < kMostBarriers;
  for (std::uint64_t i = 0; are_equal && i < cores; ++i) are_equal = slot(i) == count;
  if (are_equal) {
    core.warning(
            Check::bad_parameter, site,
            "SyncAll's workspace in GM is not zero, and works only while its counters are equal")
        .fix("clear it with aclrtMemset before the launch");
  } else if (count != 0) {
    core.error(Check::bad_parameter, site,
               "SyncAll's workspace in GM is not zero, so on the card it may not wait, or wait for "
               "ever")
        .fix("clear it with aclrtMemset before the launch");
  }
}

}  // namespace

void set_flag(Route route, int32_t id, Site site) {
  Core& core = Core::enter(site);
  if (is_within_vector_pipe(route)) return core.barrier(Pipe::vector, "SetFlag", site);
  if (is_event_id(core, "SetFlag", route, id, site)) core.set_flag(route, id, "SetFlag", site);
}

void wait_flag(Route route, int32_t id, Site site) {
  Core& core = Core::enter(site);
  if (is_within_vector_pipe(route)) return;
  if (is_event_id(core, "WaitFlag", route, id, site)) core.wait_flag(route, id, "WaitFlag", site);
}

void drain(pipe_t pipe, Site site) {
  Core& core = Core::enter(site);
  if (pipe == PIPE_ALL) {
    core.drain("PipeBarrier", site);
  } else if (pipe == PIPE_V || pipe == PIPE_MTE2 || pipe == PIPE_MTE3) {
    core.barrier(pipe == PIPE_V      ? Pipe::vector
                 : pipe == PIPE_MTE2 ? Pipe::mte2
                                     : Pipe::mte3,
                 "PipeBarrier", site);
  } else {
    core.error(Check::bad_parameter, site,
               "a barrier on a vector core takes PIPE_V, PIPE_MTE2, PIPE_MTE3 or PIPE_ALL");
  }
}

void sync_all(bool waits_for_cube, Site site) {
  Core& core = Core::enter(site);
  core.require_call("SyncAll without a workspace", site);
  if (waits_for_cube) {
    core.error(Check::flag_misuse, site,
               "SyncAll<false> waits for cube cores, which this kernel has none of, so it would "
               "hang the card")
        .fix("call SyncAll<true>, which is the default");
  } else if (!core.registers.has_hardware_barrier) {
    core.warning(Check::flag_misuse, site,
                 "SyncAll() needs the hardware barrier, which a vector-only kernel is not promised")
        .fix("declare the kernel __mix__(0, 1), or KERNEL_TYPE_MIX_AIV_1_0");
  }
  core.meet(core.launch().blocks, site);
}

void sync_all(const Global& counters, const Local& copy, int32_t cores, Site site) {
  Core& core = Core::enter(site);
  if (cores < 0 || cores > core.launch().blocks) {
    core.error(Check::bad_parameter, site, "SyncAll has usedCores {}, but the launch has {} blocks",
               cores, core.launch().blocks)
        .fix("pass the number of blocks that call it, or 0 for all");
    core.stop();
    return;
  }
  const std::int64_t blocks = cores > 0 ? cores : core.launch().blocks;
  check_counters(core, counters, copy, blocks, site);
  core.meet(blocks, site);
}

void flush_scalar_cache(const Global& address, bool entire, bool reaches_gm, Site site) {
  Core& core = Core::enter(site);
  const std::uint64_t line = address.address / kCacheLineBytes * kCacheLineBytes;
  if (reaches_gm)
    core.flush_cache(entire ? Range{0, ~0ULL} : Range{line, line + kCacheLineBytes}, site);
}

void set_atomic(Atomic operation, Type type, Site site) {
  Core& core = Core::enter(site);
  if (operation == Atomic::max) core.require_call("SetAtomicMax", site);
  if (operation == Atomic::min) core.require_call("SetAtomicMin", site);
  Registers& registers = core.registers;
  registers.atomic = operation;
  registers.atomic_type = type;
  registers.atomic_origin = {"SetAtomic", site};
}

void set_atomic_type(Type type, Site site) { Core::enter(site).registers.atomic_type = type; }

void reset_modes(Site site) { init_soc_state(Core::enter(site), {"InitSocState", site}); }

void declare_vector_only(Site site) { Core::enter(site).registers.has_hardware_barrier = false; }

int64_t block_index(Site site) { return Core::enter(site).index(); }
int64_t block_count(Site site) { return Core::enter(site).launch().blocks; }

}  // namespace tilecast_sim
