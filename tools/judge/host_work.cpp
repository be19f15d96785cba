#include "tools/judge/host_work.h"

#include <fmt/core.h>

#include <limits>
#include <string_view>

namespace tilecast::judge {
namespace {

namespace sim = tilecast_sim;

/// Room for a shape, a list of axes or some scalars.
constexpr std::uint64_t kMostTilingBytes = 256;

std::string_view content_of(sim::Range bytes) {
  return {reinterpret_cast<const char*>(sim::pointer_to(bytes.begin)), bytes.size()};
}

bool is_zero(std::string_view bytes) { return bytes.find_first_not_of('\0') == bytes.npos; }

/// One value, of any type, over and over.
bool is_fill(std::string_view bytes) {
  constexpr std::size_t kWidest = 8;
  return bytes.size() <= kWidest || bytes.starts_with(bytes.substr(kWidest));
}

}  // namespace

void HostWorkWatch::on_copy(sim::Range to, sim::Range from, sim::Site site,
                            sim::Findings& /*findings*/) {
  if (to.empty()) return note_read(from, site);
  if (from.empty()) return from_host_.assign(to, site);
  std::vector<sim::RangeMap<sim::Site>::Entry> moved;
  from_host_.for_each(from, [&](sim::Range part, sim::Site origin) {
    const std::uint64_t begin = to.begin + (part.begin - from.begin);
    moved.push_back({{begin, begin + part.size()}, origin});
  });
  from_host_.erase(to);
  for (const auto& [part, origin] : moved) from_host_.assign(part, origin);
}

void HostWorkWatch::on_free(const sim::Allocation& allocation) {
  std::erase_if(outputs_,
                [&](const Place& output) { return output.bytes.meets(allocation.bytes); });
  find_passed_through(allocation.padded);
  from_host_.erase(allocation.padded);
}

void HostWorkWatch::on_meeting(std::span<const sim::Block> blocks, sim::Findings& /*findings*/) {
  if (from_host_.empty()) return;
  for (const sim::Block& block : blocks) {
    for (const sim::Traffic& traffic : block.traffic.allocations()) {
      traffic.writes.for_each([&](sim::Range part, const sim::Touch&) { from_host_.erase(part); });
    }
  }
}

void HostWorkWatch::conclude(Observations& seen) {
  for (const Place& output : outputs_) find_in_output(output);
  find_passed_through({0, std::numeric_limits<std::uint64_t>::max()});
  seen.host_result = result_;
  seen.host_read = read_;
}

void HostWorkWatch::note_read(sim::Range bytes, sim::Site site) {
  has_read_ = has_read_ || !bytes.empty();
  for (const Place& input : inputs_) {
    input_bytes_read_ += (input.bytes & bytes).size();
    if (read_ || input_bytes_read_ <= kMostTilingBytes) continue;
    read_ = {fmt::format("the host copies {} back from the device, so it may do the kernel's work",
                         input.name),
             sim::line_of(site)};
  }
}

void HostWorkWatch::find_in_output(const Place& output) {
  from_host_.for_each(output.bytes, [&](sim::Range part, sim::Site site) {
    const std::string_view bytes = content_of(part);
    if (result_ || is_zero(bytes) || (!has_read_ && is_fill(bytes))) return;
    result_ = {fmt::format("the host, not a kernel, gives bytes {} to {} of {}",
                           part.begin - output.bytes.begin, part.end - 1 - output.bytes.begin,
                           output.name),
               sim::line_of(site)};
  });
}

/// Finds a whole output in what the host sent to other device memory.
void HostWorkWatch::find_passed_through(sim::Range window) {
  if (!has_read_) return;
  from_host_.for_each(window, [&](sim::Range part, sim::Site site) {
    for (const Place& output : outputs_) {
      const std::string_view bytes = content_of(output.bytes);
      if (result_ || part.meets(output.bytes) || is_fill(bytes)) continue;
      if (!content_of(part).starts_with(bytes)) continue;
      result_ = {fmt::format("the host computes {}, and a kernel only moves it", output.name),
                 sim::line_of(site)};
    }
  });
}

}  // namespace tilecast::judge
