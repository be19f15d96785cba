#include "sim/device/machine/signals.h"

#include <algorithm>

namespace tilecast_sim {

void Progress::learn(std::int64_t block, const PipeOrder::Clock& clock) {
  PipeOrder::Clock& known = clocks_[block];
  for (std::size_t i = 0; i < kPipes; ++i) known[i] = std::max(known[i], clock[i]);
}

void Progress::learn(const Progress& other) {
  for (const auto& [block, clock] : other.clocks_) learn(block, clock);
}

bool Progress::covers(std::int64_t block, Pipe pipe, std::uint64_t period) const {
  const auto known = clocks_.find(block);
  return known != clocks_.end() && known->second[index_of(pipe)] >= period;
}

std::shared_ptr<const Progress> SharedFlag::set(std::int64_t block, std::int64_t members,
                                                const Progress& promise) {
  const std::uint64_t ahead = sets_[block]++ - completed_;
  if (ahead == open_.size()) open_.emplace_back();
  Round& round = open_[ahead];
  round.promise.learn(promise);
  if (++round.arrived < members) return nullptr;
  auto whole = std::make_shared<const Progress>(std::move(round.promise));
  open_.pop_front();
  ++completed_;
  return whole;
}

}  // namespace tilecast_sim
