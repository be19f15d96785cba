#include "sim/device/instructions/registers/footprint.h"

#include <algorithm>

#include "sim/device/instructions/pointers.h"

namespace tilecast_sim::reg {
namespace {

constexpr std::size_t kFewBursts = 1024;

/// Cuts a stream of loads down to what it surely used, within its buffer.
void trim(Stream& stream, std::uint32_t idle_loads) {
  const std::uint64_t unused = std::uint64_t{stream.overhang} * idle_loads;
  for (Bursts& burst : stream.bursts) {
    const std::uint64_t length = burst.length > unused ? burst.length - unused : 1;
    burst.length = (Range{burst.begin, burst.begin + length} & stream.allowed).size();
  }
  std::erase_if(stream.bursts, [](const Bursts& burst) { return burst.length == 0; });
}

/// The addresses around this one that lead to the same tensor.
Range reach_of(const Core& core, const Local& tensor, std::uint32_t address) {
  Range reach =
      address < tensor.end ? Range{tensor.begin, tensor.end} : Range{tensor.end, core.ub().size()};
  const auto leave_out = [&](const Local& other) {
    if (other.end <= address) reach.begin = std::max<std::uint64_t>(reach.begin, other.end);
    if (other.begin > address) reach.end = std::min<std::uint64_t>(reach.end, other.begin);
  };
  std::ranges::for_each(core.buffers.pointed_to, leave_out);
  return reach;
}

}  // namespace

void Stream::merge() {
  std::ranges::sort(bursts, {}, &Bursts::begin);
  std::size_t kept = 0;
  for (const Bursts& burst : bursts) {
    Bursts& last = bursts[kept];
    if (burst.begin <= last.begin + last.length) {
      last.length = std::max(last.length, burst.begin + burst.length - last.begin);
    } else {
      bursts[++kept] = burst;
    }
  }
  bursts.resize(std::min(kept + 1, bursts.size()));
  merge_at = kFewBursts + 2 * bursts.size();
}

std::uint16_t Footprint::find(const Core& core, const Call& call, Mode mode,
                              std::uint32_t address) {
  for (std::size_t i = 0; i < used_; ++i) {
    if (serves(streams_[i], call, mode, address)) return streams_[i].number;
  }
  if (used_ == streams_.size()) streams_.emplace_back();
  Stream& stream = streams_[used_];
  stream.call = call;
  stream.mode = mode;
  stream.number = static_cast<std::uint16_t>(used_++);
  stream.tensor = tensor_around(core, address);
  stream.allowed = Range{stream.tensor.begin, stream.tensor.end} & Range{0, core.ub().size()};
  stream.reach = reach_of(core, stream.tensor, address);
  stream.defined = {};
  stream.overhang = 0;
  stream.merge_at = kFewBursts;
  stream.bursts.clear();
  return stream.number;
}

void Footprint::forget_defined(Range bytes) {
  for (Stream& stream : std::span(streams_).first(used_)) {
    if (stream.defined.meets(bytes)) stream.defined = {};
  }
}

std::span<const Access> Footprint::accesses(const Core& core, std::uint32_t idle_loads) {
  accesses_.clear();
  for (Stream& stream : std::span(streams_).first(used_)) {
    if (stream.bursts.size() > 1) stream.merge();
    if (stream.mode == Mode::read) trim(stream, idle_loads);
    if (stream.bursts.empty()) continue;
    Access access = core.access("its operand", stream.mode, stream.tensor, stream.bursts);
    access.alignment = 1;
    access.call = stream.call.name;
    access.site = stream.call.site;
    accesses_.push_back(access);
  }
  return accesses_;
}

}  // namespace tilecast_sim::reg
