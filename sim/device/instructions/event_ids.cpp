#include "sim/device/instructions/event_ids.h"

#include <bit>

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

void signal_for(Core& core, Buffer& buffer, Route route, const char* name, Site site,
                bool enqueues) {
  buffer.route = route;
  buffer.event = lowest_free(core, route, site);
  if (buffer.event < 0) return;
  taken(core, route) |= 1U << buffer.event;
  core.set_flag(route, buffer.event, name, site, enqueues);
}

void wait_for(Core& core, Buffer& buffer, const char* name, Site site) {
  if (buffer.event < 0) return;
  core.wait_flag(buffer.route, buffer.event, name, site);
  taken(core, buffer.route) &= ~(1U << buffer.event);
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
