#include "sim/device/machine/traffic.h"

namespace tilecast_sim {

const Traffic* TrafficLog::find(const Allocation* allocation) const {
  for (const Traffic& traffic : allocations_) {
    if (traffic.allocation == allocation) return &traffic;
  }
  return nullptr;
}

Traffic& TrafficLog::entry_for(const Allocation* allocation) {
  for (Traffic& traffic : allocations_) {
    if (traffic.allocation == allocation) return traffic;
  }
  return allocations_.emplace_back(Traffic{allocation, {}, {}, {}});
}

void TrafficLog::record(const Instruction& instruction, const Access& access,
                        std::uint64_t period) {
  Traffic& traffic = entry_for(access.allocation);
  traffic.periods[index_of(instruction.pipe)] = period;
  const Touch touch = {instruction.name, instruction.site, access.mode,
                       instruction.pipe == Pipe::scalar, access.is_uncached};
  if (!access.writes()) {
    for (const Bursts& bursts : access.bursts)
      traffic.reads.assign(bursts, access.allocation->bytes, touch);
    traffic.read_hull = traffic.read_hull | (access.hull & access.allowed);
    return;
  }
  std::vector<RangeMap<Touch>::Entry> plain;
  access.for_each_range([&](Range range) {
    // An atomic update does not make up for an earlier plain write, which others may race with.
    if (access.mode == Mode::atomic) {
      traffic.writes.for_each(range, [&](Range part, const Touch& earlier) {
        if (earlier.mode == Mode::write) plain.push_back({part, earlier});
      });
    }
    traffic.writes.assign(range, touch);
  });
  for (const auto& [range, earlier] : plain) traffic.writes.assign(range, earlier);
}

void TrafficLog::forget_reads(const Allocation& allocation, Range bytes) {
  entry_for(&allocation).reads.settled().erase(bytes);
}

bool TrafficLog::has_written(const Access& access) const {
  const Traffic* traffic = find(access.allocation);
  return traffic != nullptr && traffic->writes.find(access.hull);
}

}  // namespace tilecast_sim
