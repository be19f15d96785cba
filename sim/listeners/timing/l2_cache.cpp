#include "sim/listeners/timing/l2_cache.h"

namespace tilecast_sim::timing {
namespace {

std::uint64_t count_of(unsigned sectors) {
  return (sectors & 1) + (sectors >> 1 & 1) + (sectors >> 2 & 1) + (sectors >> 3 & 1);
}

}  // namespace

L2Cache::L2Cache(const L2Cache& other)
    : capacity_(other.capacity_), pages_(other.pages_), hand_(other.hand_) {
  std::map<const Line*, Line*, std::greater<>> copies;
  for (const auto& [base, page] : other.pages_) copies[page.data()] = pages_[base].data();
  residents_.reserve(other.residents_.size());
  for (const Line* line : other.residents_) {
    const auto [page, copy] = *copies.lower_bound(line);
    residents_.push_back(copy + (line - page));
  }
}

L2Cache::Line& L2Cache::line_at(std::uint64_t address) {
  const std::uint64_t base = address / kPageBytes * kPageBytes;
  if (latest_ == nullptr || base != latest_base_) {
    latest_ = &pages_[base];
    latest_base_ = base;
  }
  return (*latest_)[(address - base) / kL2LineBytes];
}

void L2Cache::access(Line& line, std::uint8_t sectors, Mode mode, bool bypass, Outcome& outcome) {
  if (mode != Mode::write) {
    outcome.hit += count_of(sectors & line.valid);
    outcome.fetched += count_of(sectors & ~line.valid);
  }
  if (bypass) {
    if (mode != Mode::read) outcome.written_back += count_of(sectors);
    return;
  }
  if (!line.resident) admit(line, outcome);
  line.was_hit = line.was_hit || (sectors & ~line.valid) == 0;
  line.valid |= sectors;
  if (mode != Mode::read) line.dirty |= sectors;
}

void L2Cache::admit(Line& line, Outcome& outcome) {
  line.resident = true;
  if (residents_.size() < capacity_) {
    residents_.push_back(&line);
    return;
  }
  const auto advance = [this] { hand_ = hand_ + 1 == capacity_ ? 0 : hand_ + 1; };
  while (std::exchange(residents_[hand_]->was_hit, false)) advance();
  Line& victim = *std::exchange(residents_[hand_], &line);
  advance();
  outcome.written_back += count_of(victim.dirty);
  victim = {};
}

void L2Cache::drop(Range bytes) {
  if (bytes.empty()) return;
  for (auto at = pages_.lower_bound(bytes.begin / kPageBytes * kPageBytes);
       at != pages_.end() && at->first < bytes.end; ++at) {
    const Range part = bytes & Range{at->first, at->first + kPageBytes};
    for (std::uint64_t i = (part.begin - at->first) / kL2LineBytes;
         at->first + i * kL2LineBytes < part.end; ++i) {
      at->second[i] = {.resident = at->second[i].resident};
    }
  }
}

}  // namespace tilecast_sim::timing
