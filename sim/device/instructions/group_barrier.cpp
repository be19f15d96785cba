// GroupBarrier, as one shared flag in each direction. The workspace only names the barrier.
#include "tilecast_sim/group_barrier.h"

#include "sim/device/machine/core.h"

namespace tilecast_sim {
namespace {

/// One direction. Its id is an address, and so none of those of CrossCoreSetFlag.
struct GroupFlag {
  std::int64_t id;
  std::int64_t senders;
  std::int64_t receivers;
};

GroupFlag arrivals(const Groups& groups) {
  return {static_cast<std::int64_t>(groups.workspace), groups.arrivers, groups.waiters};
}

GroupFlag departures(const Groups& groups) {
  return {static_cast<std::int64_t>(groups.workspace + 1), groups.waiters, groups.arrivers};
}

bool is_member(Core& core, const char* name, const GroupFlag& own, std::uint32_t index, Site site) {
  const std::int64_t blocks = core.launch().blocks;
  if (index < own.senders && own.senders <= blocks && own.receivers > 0 && own.receivers <= blocks)
    return true;
  core.error(Check::bad_parameter, site,
             "{} has the index {} in a group of {}, beside one of {}, in a launch of {} blocks",
             name, index, own.senders, own.receivers, blocks)
      .fix("number each group from 0, and give it from 1 to all of the blocks");
  core.stop();
  return false;
}

void send_to_group(Core& core, const GroupFlag& flag, std::uint32_t index) {
  Signals* signals = core.reach_signals();
  if (signals == nullptr) return;
  const auto promise =
      signals->flags[{flag.id, 0, flag.senders}].set(index, flag.senders, core.promise(Pipe::mte3));
  for (std::int64_t i = 0; promise && i < flag.receivers; ++i)
    signals->raised[{flag.id, i}].push_back(promise);
}

/// False if the block must stop.
bool take_from_group(Core& core, const GroupFlag& flag, std::uint32_t index, const char* complaint,
                     Site site) {
  Signals* signals = core.reach_signals();
  if (signals == nullptr) return false;
  auto& raised = signals->raised[{flag.id, index}];
  if (!core.wait({[&] { return !raised.empty(); }, site, complaint,
                  "have each member of both groups make its call once in each round"}))
    return false;
  core.rely_on(*raised.front());
  raised.pop_front();
  return true;
}

}  // namespace

void arrive_in_group(const Groups& groups, uint32_t index, bool is_first_round, Site site) {
  Core& core = Core::enter(site);
  if (!is_member(core, "Arrive", arrivals(groups), index, site)) return;
  if (is_first_round || take_from_group(core, departures(groups), index,
                                        "Arrive waits for a core that does not call Wait", site))
    send_to_group(core, arrivals(groups), index);
}

void wait_in_group(const Groups& groups, uint32_t index, Site site) {
  Core& core = Core::enter(site);
  if (!is_member(core, "Wait", departures(groups), index, site)) return;
  if (take_from_group(core, arrivals(groups), index,
                      "Wait waits for a core that does not call Arrive", site))
    send_to_group(core, departures(groups), index);
}

}  // namespace tilecast_sim
