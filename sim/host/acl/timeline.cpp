#include "sim/host/acl/timeline.h"

#include "sim/device/machine/device.h"

namespace tilecast_sim::acl {
namespace {

std::uint64_t count_for(const Clock& clock, StreamId stream) {
  const auto found = clock.find(stream);
  return found != clock.end() ? found->second : 0;
}

void advance(Clock& clock, const Clock& to) {
  for (const auto& [stream, count] : to) clock[stream] = std::max(clock[stream], count);
}

}  // namespace

void Timeline::add(StreamId stream, const Action& action, Findings& findings) {
  Pending& pending = pending_[stream];
  pending.clock[stream] = std::max(pending.clock[stream], count_for(host_, stream));
  check(pending.clock, action, false, findings);
  pending.latest = {++pending.clock[stream], action.name, action.site};
  for (const Range range : action.reads) pending.reads.assign(range, pending.latest);
  for (const Range range : action.writes) pending.writes.assign(range, pending.latest);
}

void Timeline::check_host(const Action& action, Findings& findings) const {
  check({}, action, true, findings);
}

bool Timeline::is_settled(Range bytes, bool writes) const { return !find_race({}, bytes, writes); }

Clock Timeline::end_of(StreamId stream) const {
  const auto found = pending_.find(stream);
  return found != pending_.end() ? found->second.clock : Clock{};
}

void Timeline::stream_waits(StreamId stream, const Clock& point) {
  advance(pending_[stream].clock, point);
}

void Timeline::host_waits(const Clock& point) {
  advance(host_, point);
  std::erase_if(pending_, [this](const auto& entry) { return host_has_seen(entry.second.clock); });
}

bool Timeline::host_has_seen(const Clock& point) const {
  return std::all_of(point.begin(), point.end(), [this](const auto& entry) {
    return entry.second <= count_for(host_, entry.first);
  });
}

void Timeline::forget(Range bytes) {
  for (auto& [stream, pending] : pending_) {
    pending.reads.erase(bytes);
    pending.writes.erase(bytes);
  }
}

void Timeline::check_exit(Findings& findings) const {
  for (const auto& [stream, pending] : pending_) {
    if (pending.latest.number <= count_for(host_, stream)) continue;
    findings
        .warning(Check::host_race, pending.latest.site,
                 "the program ends without waiting for {}, which might never run",
                 pending.latest.name)
        .fix("call aclrtSynchronizeStream");
  }
}

std::optional<Timeline::Race> Timeline::find_race(const Clock& seen, Range bytes,
                                                  bool writes) const {
  std::optional<Race> race;
  for (const auto& [stream, pending] : pending_) {
    const std::uint64_t over = std::max(count_for(seen, stream), count_for(host_, stream));
    if (pending.latest.number <= over) continue;
    const auto search = [&](const RangeMap<Use>& uses, bool are_writes) {
      uses.for_each(bytes, [&](Range part, const Use& use) {
        if (!race && use.number > over) race = Race{&use, are_writes, part};
      });
    };
    search(pending.writes, true);
    if (writes) search(pending.reads, false);
  }
  return race;
}

void Timeline::check(const Clock& seen, const Action& action, bool by_host,
                     Findings& findings) const {
  for (const bool writes : {false, true}) {
    for (const Range range : writes ? action.writes : action.reads) {
      const std::optional<Race> race = find_race(seen, range, writes);
      if (!race) continue;
      Notes notes = findings.error(
          Check::host_race, action.site, "{} {} memory that {} may still be {}{}", action.name,
          writes ? action.write_verb : "reads", race->earlier->name,
          race->earlier_writes ? "writing" : "reading", by_host ? "" : " on another stream");
      notes.note_at(race->earlier->site, "{} was put on its stream", race->earlier->name);
      if (const Allocation* allocation = Device::get().allocation_near(pointer_to(range.begin)))
        notes.note_at(allocation->site, "both use {}, made", describe(race->bytes, *allocation));
      notes.fix(by_host ? "call aclrtSynchronizeStream first; copies and frees do not wait"
                        : "use one stream, or aclrtRecordEvent and aclrtStreamWaitEvent");
      return;
    }
  }
}

}  // namespace tilecast_sim::acl
