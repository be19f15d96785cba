#include "sim/device/instructions/event_ids.h"

#include <bit>

#include "sim/device/instructions/mutex.h"

namespace tilecast_sim {
namespace {

unsigned& taken(Core& core, Route route) {
  return core.buffers.events_taken[index_of(route.from)][index_of(route.to)];
}

/// -1 if there is none, and then the block stops.
int lowest_free(Core& core, Route route, Site site) {
  const int id = std::countr_one(taken(core, route));
  if (id < kEventIds) return id;
  core.error(Check::flag_misuse, site, "all {} event ids of {} are in use", kEventIds,
             name_of(route))
      .note(
          "a queue's buffer holds one from FreeTensor until it is allocated again, and from EnQue "
          "until DeQue")
      .fix("use at most 8 queue buffers for each position, and release ids that you allocate");
  core.stop();
  return -1;
}

}  // namespace

void give_mutex(Core& core, Buffer& buffer, Site site) {
  if (core.architecture().mutex_ids != 0 && buffer.queue != kNoQueue && buffer.mutex < 0)
    buffer.mutex = take_mutex(core, MutexState::Owner::queue, site);
}

void retire(Core& core, Buffer& buffer, const char* name, Site site) {
  if (buffer.state == Buffer::State::free) wait_for(core, buffer, name, site);
  if (buffer.mutex < 0) return;
  core.mutexes[std::exchange(buffer.mutex, -1)].owner = MutexState::Owner::nobody;
}

void signal_for(Core& core, Buffer& buffer, Route route, const char* name, Site site,
                bool enqueues) {
  buffer.route = route;
  if (core.architecture().mutex_ids != 0) {
    give_mutex(core, buffer, site);  // The Reset of a pool that shares its bytes may have taken it.
    buffer.event = buffer.mutex;
    if (buffer.event >= 0 && is_unlocked(core, buffer.event, name, site))
      core.pass_mutex(route.from, buffer.event, name, site);
    return;
  }
  buffer.event = lowest_free(core, route, site);
  if (buffer.event < 0) return;
  taken(core, route) |= 1U << buffer.event;
  core.set_flag(route, buffer.event, name, site, enqueues);
}

void wait_for(Core& core, Buffer& buffer, const char* name, Site site) {
  if (buffer.event < 0) return;
  if (core.architecture().mutex_ids == 0) {
    core.wait_flag(buffer.route, buffer.event, name, site);
    taken(core, buffer.route) &= ~(1U << buffer.event);
  } else if (is_unlocked(core, buffer.event, name, site)) {
    core.await_mutex(buffer.route.to, buffer.event, name, site);
  }
  buffer.event = -1;
}

int32_t lowest_free_event(Route route, bool take, Site site) {
  Core& core = Core::enter(site);
  if (!exists(route))
    core.error(Check::bad_parameter, site, "events of the Cube's pipes are out of scope");
  const int id = lowest_free(core, route, site);
  if (take && id >= 0) taken(core, route) |= 1U << id;
  return id;
}

void release_event(Route route, int32_t id, Site site) {
  Core& core = Core::enter(site);
  if (id < 0 || id >= kEventIds) {
    core.error(Check::flag_misuse, site, "ReleaseEventID has event id {}, but ids run from 0 to {}",
               id, kEventIds - 1);
    return;
  }
  taken(core, route) &= ~(1U << id);
}

}  // namespace tilecast_sim
