#include "sim/listeners/timing/footprints.h"

#include <algorithm>
#include <string_view>

namespace tilecast_sim::timing {
namespace {

using Region = Footprints::Region;

/// Tensors that are placed by hand can be countless. The last region grows to hold the rest.
Region& region_of(std::vector<Region>& regions, const Local& tensor, Site site) {
  constexpr std::size_t kMostRegions = 128;
  const Range bytes = {tensor.begin, tensor.end};
  const auto known = std::ranges::find(regions, bytes, &Region::bytes);
  if (known != regions.end()) return *known;
  if (regions.size() < kMostRegions) regions.push_back({bytes, {}, site, "placed by hand"});
  regions.back().bytes = regions.back().bytes | bytes;
  return regions.back();
}

const char* role_of(const Buffer& buffer, const Buffers& buffers) {
  if (buffer.queue == kNoQueue) return "scratch";
  const auto [from, to] = buffers.queues[buffer.queue].route;
  if (from == Pipe::mte2) return to == Pipe::mte3 ? "input and output queue" : "input queue";
  return to == Pipe::mte3 ? "output queue" : "queue";
}

/// A run of scalar accesses is one step. It has one hull for each memory and direction.
bool widen(std::vector<Footprints::Touch>& touches, const Footprints::Touch& touch) {
  for (auto known = touches.rbegin(); known != touches.rend() && known->step == touch.step;
       ++known) {
    if (known->writes != touch.writes ||
        (known->bytes.begin < kMostUbBytes) != (touch.bytes.begin < kMostUbBytes))
      continue;
    known->bytes = known->bytes | touch.bytes;
    return true;
  }
  return false;
}

}  // namespace

void Footprints::note_accesses(std::uint32_t step, const Instruction& instruction) {
  for (const Access& access : instruction.accesses) {
    const Touch touch = {access.hull & access.allowed, step, access.writes()};
    if (touch.bytes.empty()) continue;
    if (instruction.pipe != Pipe::scalar || !widen(touches, touch)) touches.push_back(touch);
    if (access.space != Space::ub) continue;
    Region& region = region_of(regions, access.tensor, instruction.site);
    region.used = region.used | touch.bytes;
  }
}

void Footprints::note_wait(std::uint32_t step, const Sync& wait, const Buffers& buffers) {
  if (!frees_buffer(wait.route)) return;
  const std::string_view name = wait.name;
  if (name == "WaitFlag" || name.ends_with("Lock"))
    reuses.push_back({step, -1, wait.id, wait.site});
  if (name != "AllocTensor") return;
  for (std::size_t i = buffers.first_of_pipe; i < buffers.all.size(); ++i) {
    const Buffer& buffer = buffers.all[i];
    if (buffer.event == wait.id && buffer.route.from == wait.route.from &&
        buffer.route.to == wait.route.to && buffers.queues[buffer.queue].buffers == 1) {
      reuses.push_back({step, static_cast<int>(i), wait.id, buffer.made});
    }
  }
}

void Footprints::note_buffers(const Buffers& buffers) {
  for (const Buffer& buffer : buffers.all) {
    Region& region = region_of(regions, buffer.place, buffer.made);
    region.site = buffer.made;
    region.role = role_of(buffer, buffers);
  }
}

std::uint64_t Footprints::used_ub_bytes() const {
  RangeMap<bool> used;
  for (const Region& region : regions) used.assign(region.used, true);
  std::uint64_t bytes = 0;
  used.for_each([&](Range range, bool /*value*/) { bytes += range.size(); });
  return bytes;
}

}  // namespace tilecast_sim::timing
