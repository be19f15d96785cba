// Mutex and its ids.
#include "tilecast_sim/a5/mutex.h"

#include "sim/device/instructions/mutex.h"

namespace tilecast_sim {
namespace {

using Owner = MutexState::Owner;

bool is_mutex_id(Core& core, const char* name, std::uint32_t id, Site site) {
  const int ids = core.architecture().mutex_ids;
  if (id < static_cast<std::uint32_t>(ids)) return true;
  core.error(Check::mutex_misuse, site, "{} has id {}, but a kernel's ids run from 0 to {}", name,
             id, ids - 1)
      .fix("get the id from AllocMutexID");
  core.stop();
  return false;
}

/// Empty for a pipe of the Cube core, whose locks a vector core passes over.
std::optional<Pipe> locking_pipe(Core& core, const char* name, pipe_t pipe, Site site) {
  if (pipe == PIPE_S) return Pipe::scalar;
  if (pipe == PIPE_V) return Pipe::vector;
  if (pipe == PIPE_MTE2) return Pipe::mte2;
  if (pipe == PIPE_MTE3) return Pipe::mte3;
  if (pipe == PIPE_ALL) {
    core.error(Check::mutex_misuse, site, "{} takes one pipe, and not PIPE_ALL", name)
        .fix("name the pipe that uses the buffer next");
  }
  return std::nullopt;
}

}  // namespace

int take_mutex(Core& core, Owner owner, Site site) {
  const int ids = core.architecture().mutex_ids;
  for (int id = 0; id < ids; ++id) {
    if (core.mutexes[id].owner != Owner::nobody) continue;
    core.mutexes[id].owner = owner;
    return id;
  }
  core.error(Check::mutex_misuse, site, "all {} Mutex ids are in use", ids)
      .note("each buffer of a queue takes one")
      .fix("use fewer queue buffers, and give ids back with ReleaseMutexID");
  core.stop();
  return -1;
}

bool is_unlocked(Core& core, int id, const char* name, Site site) {
  const MutexState& mutex = core.mutexes[id];
  if (!mutex.is_held) return true;
  core.error(Check::mutex_misuse, site,
             "{} waits for Mutex {}, which {} still holds, so it would hang the card", name, id,
             name_of(mutex.pipe))
      .note_at(mutex.site, "it was locked")
      .fix("call Unlock first, or give each buffer an id of its own from AllocMutexID");
  core.stop();
  return false;
}

void lock_mutex(pipe_t given, uint32_t id, bool waits, Site site) {
  constexpr const char* kName = "Lock";
  Core& core = Core::enter(site);
  const std::optional<Pipe> pipe = locking_pipe(core, kName, given, site);
  if (!pipe || !is_mutex_id(core, kName, id, site)) return;
  const auto number = static_cast<int>(id);
  if (!is_unlocked(core, number, kName, site)) return;
  MutexState& mutex = core.mutexes[id];
  if (mutex.owner == Owner::queue) {
    core.warning(Check::mutex_misuse, site, "Mutex {} belongs to a buffer of a queue", id)
        .fix("beside queues, get ids from AllocMutexID");
  }
  if (waits) core.await_mutex(*pipe, number, kName, site);
  mutex.is_held = true;
  mutex.pipe = *pipe;
  mutex.site = site;
}

void unlock_mutex(pipe_t given, uint32_t id, Site site) {
  constexpr const char* kName = "Unlock";
  Core& core = Core::enter(site);
  const std::optional<Pipe> pipe = locking_pipe(core, kName, given, site);
  if (!pipe || !is_mutex_id(core, kName, id, site)) return;
  MutexState& mutex = core.mutexes[id];
  if (!mutex.is_held) {
    core.error(Check::mutex_misuse, site, "Unlock is called on Mutex {}, which is not locked", id)
        .fix("put a Lock of the same pipe and id before it");
    return core.stop();
  }
  if (mutex.pipe != *pipe) {
    core.error(Check::mutex_misuse, site, "Unlock is called on {}, but {} holds Mutex {}",
               name_of(*pipe), name_of(mutex.pipe), id)
        .note_at(mutex.site, "it was locked")
        .fix("name the same pipe in Lock and in Unlock");
    return core.stop();
  }
  mutex.is_held = false;
  core.pass_mutex(*pipe, static_cast<int>(id), kName, site);
}

uint8_t allocate_mutex(Site site) {
  return static_cast<std::uint8_t>(take_mutex(Core::enter(site), Owner::kernel, site));
}

void release_mutex(uint32_t id, Site site) {
  Core& core = Core::enter(site);
  if (!is_mutex_id(core, "ReleaseMutexID", id, site)) return;
  if (core.mutexes[id].owner == Owner::queue) {
    core.error(Check::mutex_misuse, site, "ReleaseMutexID is given id {}, which a queue uses", id)
        .fix("release only what AllocMutexID returned, and only once");
  } else {
    core.mutexes[id].owner = Owner::nobody;
  }
}

}  // namespace tilecast_sim
