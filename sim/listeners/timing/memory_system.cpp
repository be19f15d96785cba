#include "sim/listeners/timing/memory_system.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace tilecast_sim::timing {
namespace {

std::uint8_t sectors_of(Range within_line) {
  const std::uint64_t first = within_line.begin % kL2LineBytes / kSectorBytes;
  const std::uint64_t last = (within_line.end - 1) % kL2LineBytes / kSectorBytes;
  return static_cast<std::uint8_t>((2U << last) - (1U << first));
}

double bytes_in(std::uint64_t sectors) { return static_cast<double>(sectors * kSectorBytes); }

/// Queues for a shared resource, and gives the time at which it has done the work.
double take_turn(double& free_at, double start, double duration) {
  if (duration == 0) return start;
  return free_at = std::max(free_at, start) + duration;
}

}  // namespace

void MemorySystem::begin_launch(Profile& profile) {
  profile_ = &profile;
  epoch_ = std::ceil(latest_hold_);
  l2_free_ = hbm_free_ = recent_reads_ = 0;
}

void MemorySystem::look_up(const Transfer& transfer, double start, std::uint16_t core,
                           Demand& demand) {
  const Bursts& bursts = transfer.bursts;
  const std::uint64_t piece =
      std::clamp(std::bit_ceil(bursts.length), kSectorBytes, costs_.longest_piece_bytes);
  std::uint64_t moved = 0;
  double held_until = 0;
  for (std::uint64_t i = 0; i < bursts.count; ++i) {
    const std::uint64_t begin = bursts.begin + i * bursts.stride;
    const std::uint64_t end = begin + bursts.length;
    moved += ((end + piece - 1) & ~(piece - 1)) - (begin & ~(piece - 1));
    for (std::uint64_t at = begin; at < end;) {
      const Range part = {at, std::min(end, round_up(at + 1, kL2LineBytes))};
      L2Cache::Line& line = cache_.line_at(at);
      cache_.access(line, sectors_of(part), transfer.mode, transfer.bypass_l2, demand.sectors);
      const double turn = line.core == core ? 0 : line.free_at;
      line.free_at = std::max(line.free_at, std::max(turn, epoch_ + start) + costs_.same_line_us);
      line.core = core;
      held_until = std::max(held_until, turn);
      latest_hold_ = std::max(latest_hold_, line.free_at);
      at = part.end;
    }
  }
  demand.bursts += static_cast<double>(bursts.count);
  demand.asked_bytes += static_cast<double>(bursts.length * bursts.count);
  demand.moved_bytes += static_cast<double>(moved);
  demand.lines_free = std::max(demand.lines_free, held_until - epoch_);
}

double MemorySystem::hbm_time(const Transfer& transfer, const Demand& demand) {
  const double read = bytes_in(demand.sectors.fetched);
  const double written = bytes_in(demand.sectors.written_back);
  recent_reads_ = std::min(recent_reads_ + read, costs_.turnaround_window_bytes);
  const double interleaved = std::min(recent_reads_, written);
  recent_reads_ -= interleaved;

  const double asked = demand.asked_bytes;
  const double for_size =
      1 + costs_.small_call_penalty * std::max(0.0, 1 - asked / costs_.full_call_bytes);
  const double for_alignment = std::min(demand.moved_bytes / asked, 1 / costs_.worst_alignment);
  // L2 evicts whole lines, whatever the shape of the call that needs the room.
  const double direct = transfer.bypass_l2 ? read + written : read;
  const double bytes =
      direct * for_alignment + (read + written - direct) + interleaved * costs_.turnaround_penalty;
  return bytes * for_size / costs_.hbm_bandwidth;
}

double MemorySystem::serve(const Transfer& transfer, const Demand& demand, double start) {
  const double hbm = hbm_time(transfer, demand);
  const double l2 = demand.moved_bytes / costs_.l2_bandwidth;
  profile_->hbm_busy_us += hbm;
  profile_->l2_busy_us += l2;
  profile_->counts.l2_hit_bytes += demand.sectors.hit * kSectorBytes;
  profile_->counts.hbm_read_bytes += demand.sectors.fetched * kSectorBytes;
  profile_->counts.hbm_written_bytes += demand.sectors.written_back * kSectorBytes;
  return std::max(take_turn(hbm_free_, start, hbm), take_turn(l2_free_, start, l2));
}

MemorySystem::Service MemorySystem::dma(std::span<const Transfer> call, double start,
                                        std::uint16_t core) {
  const Transfer& transfer = call.front();
  Demand demand;
  for (const Transfer& part : call) look_up(part, start, core, demand);
  const double cycles = std::max({costs_.dma_call_cycles, demand.bursts * costs_.dma_burst_cycles,
                                  static_cast<double>(transfer.nddma_cycles)});
  const double engine =
      std::max(cycles, demand.moved_bytes / costs_.core_bytes_per_cycle) * costs_.cycle_us;
  const double served =
      std::max(std::max(start, demand.lines_free) + engine, serve(transfer, demand, start));
  const bool reaches_hbm =
      demand.sectors.fetched != 0 || (transfer.bypass_l2 && demand.sectors.written_back != 0);
  return {served, served + (reaches_hbm ? costs_.hbm_latency_us : costs_.l2_latency_us)};
}

double MemorySystem::scalar_misses(const Transfer& transfer, double start, std::uint16_t core) {
  // To change part of a line, the cache must first fetch it.
  Transfer lines = transfer;
  if (lines.mode == Mode::write) lines.mode = Mode::atomic;
  Demand demand;
  look_up(lines, start, core, demand);
  const double stalls = static_cast<double>(demand.sectors.fetched) * costs_.hbm_latency_us +
                        static_cast<double>(demand.sectors.hit) * costs_.l2_latency_us;
  return std::max(std::max(start, demand.lines_free) + stalls, serve(lines, demand, start));
}

}  // namespace tilecast_sim::timing
