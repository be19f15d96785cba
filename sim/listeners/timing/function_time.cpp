#include "sim/listeners/timing/function_time.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <mutex>
#include <numeric>
#include <optional>
#include <queue>
#include <string_view>
#include <unordered_map>
#include <utility>

namespace tilecast_sim::timing {
namespace {

/// When a unit is taken. A late instruction can use a gap that earlier ones have left.
class Calendar {
 public:
  /// Takes the unit for so long, from `ready` on. Gives the time at which it has nearly done.
  double book(double ready, double cycles) {
    if (cycles == 0) return ready;
    auto cycle = std::max(static_cast<std::uint64_t>(ready), first_);
    for (double left = cycles;; ++cycle) {
      if (cycle - first_ >= taken_.size()) taken_.resize(cycle - first_ + 1);
      double& taken = taken_[cycle - first_];
      const double part = std::min(left, 1 - taken);
      taken += part;
      left -= part;
      if (left <= 0) return std::max(ready, static_cast<double>(cycle) + taken - cycles);
    }
  }

  void forget_before(double time) {
    const auto cycle = static_cast<std::uint64_t>(time);
    for (; !taken_.empty() && (first_ < cycle || taken_.front() >= 1); ++first_) taken_.pop_front();
    first_ = std::max(first_, cycle);
  }

 private:
  std::uint64_t first_ = 0;
  std::deque<double> taken_;  ///< The share of each cycle from `first_` on.
};

/// What a strided access loses because some of its eight blocks lie in the same bank.
double conflict_cycles(std::uint32_t block_stride, const WorkCost& cost) {
  if (block_stride == 0) return 0;
  // Each of eight groups has two banks, and serves two reads or one write in a cycle.
  const double sharing =
      cost.unit == Unit::load ? std::gcd(block_stride, 16U) / 2.0 : std::gcd(block_stride, 8U);
  return std::max(0.0, sharing - cost.cycles);
}

/// Steps enter a window in order, and leave it as soon as their sources and their unit are ready.
class Scheduler {
 public:
  explicit Scheduler(const Pace& pace)
      : pace_(pace), window_(static_cast<std::size_t>(std::max(1L, std::lround(pace.window)))) {}

  void add(const RegisterStep& step) {
    enter(step);
    const WorkCost cost = pace_.work(step, pace_);
    double ready = now_;
    for (const std::uint32_t source : step.after) {
      if (source != 0 && source <= results_.size()) ready = std::max(ready, results_[source - 1]);
    }
    if (step.work == Work::barrier) stores_done_ = latest_store_;
    if (cost.unit == Unit::load) ready = std::max(ready, stores_done_);
    Calendar& unit = units_[static_cast<std::size_t>(cost.unit)];
    unit.forget_before(now_);
    const double cycles = cycles_of(step, cost);
    const double start = unit.book(ready, cycles);
    const double result = start + std::max(cost.latency + pace_.forwarding_cycles, cycles);
    if (cost.unit == Unit::store) {
      latest_store_ = std::max(latest_store_, result);
      store_before_ = step.place;
    }
    waiting_.push(start);
    results_.push_back(result);
    end_ = std::max(end_, start + cycles);
  }

  VectorTime time() const {
    return {end_, pace_.function_start_cycles, std::min(conflicts_, end_)};
  }

 private:
  void enter(const RegisterStep& step) {
    now_ += 1 / pace_.steps_per_cycle;
    if (waiting_.size() == window_) {
      now_ = std::max(now_, waiting_.top());
      waiting_.pop();
    }
    if (store_before_) follow_loops(*std::exchange(store_before_, std::nullopt), step.place);
  }

  /// The store that ends an inner loop gets another successor twice in each run of the loop: as it
  /// goes round, and as it ends. Other calls tell nothing, since a helper may be called many times.
  void follow_loops(std::uint32_t store, std::uint32_t next) {
    const auto [known, is_new] = successors_.try_emplace(store, next);
    if (!is_new && std::exchange(known->second, next) != next)
      latest_turn_ = now_ = std::max(now_, latest_turn_ + pace_.inner_loop_cycles / 2);
  }

  double cycles_of(const RegisterStep& step, const WorkCost& cost) {
    if (step.work != Work::load_strided && step.work != Work::store_strided) return cost.cycles;
    const double extra = conflict_cycles(step.block_stride, cost);
    conflicts_ += extra;
    return cost.cycles + extra;
  }

  const Pace& pace_;
  std::size_t window_;
  std::array<Calendar, kUnits> units_;
  std::priority_queue<double, std::vector<double>, std::greater<>> waiting_;
  std::vector<double> results_;
  std::unordered_map<std::uint32_t, std::uint32_t> successors_;
  std::optional<std::uint32_t> store_before_;  ///< The place of the last step, if it was a store.
  double now_ = 0;
  double latest_turn_ = 0;
  double latest_store_ = 0;
  double stores_done_ = 0;
  double conflicts_ = 0;
  double end_ = 0;
};

template <class T>
std::size_t hash_of(std::span<const T> items) {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(items.data()), items.size_bytes()});
}

Work work_of(const Instruction& instruction) {
  switch (instruction.family) {
    case Family::add:
    case Family::with_scalar:
      return Work::add;
    case Family::multiply:
    case Family::multiply_add:
    case Family::add_product:
    case Family::routine:
      return Work::multiply;
    case Family::divide:
      return Work::divide;
    case Family::transcendental:
      // Few of the instructions in a routine such as Erf are the slow ones.
      return instruction.passes > 1 ? Work::multiply : Work::divide;
    case Family::cast:
      return Work::cast;
    case Family::gather:
    case Family::transpose:
      return Work::gather;
    case Family::gather_blocks:
      return Work::load_strided;
    case Family::gather_mask:
      return Work::permute;
    case Family::reduce:
      return Work::reduce_sum;
    default:
      return Work::simple;
  }
}

std::uint64_t bytes_of(const Access& access) {
  std::uint64_t bytes = 0;
  for (const Bursts& some : access.bursts) bytes += some.length * some.count;
  return bytes;
}

/// A call does not announce its types. The widest sets the lanes in a repeat.
std::uint8_t element_bytes_of(const Instruction& instruction) {
  const std::uint64_t elements = std::max<std::uint64_t>(1, instruction.elements);
  std::uint64_t widest = 1;
  for (const Access& access : instruction.accesses)
    widest = std::max(widest, bytes_of(access) / elements);
  const std::uint64_t most = kRepeatBytes * instruction.repeats / elements;
  return static_cast<std::uint8_t>(std::clamp<std::uint64_t>(std::min(widest, most), 1, 8));
}

WorkCost cost_of(Work work, std::uint8_t element_bytes, const Pace& pace) {
  // The tensor API works on 64-bit elements in pairs of registers.
  const std::uint8_t registers = element_bytes == 8 ? 2 : 1;
  WorkCost cost = pace.work({work, element_bytes, registers, 1, {}, 0}, pace);
  cost.cycles /= registers;
  return cost;
}

}  // namespace

VectorTime function_time(std::span<const RegisterStep> steps, const Pace& pace) {
  // A kernel runs the same few functions for every tile.
  constexpr std::size_t kMostKnown = 1 << 16;
  static std::mutex& mutex = *new std::mutex;  // Destructors of globals may launch.
  static auto& known = *new std::unordered_map<std::size_t, VectorTime>;
  const std::size_t key = hash_of(steps) ^ hash_of(std::span(&pace, 1));
  {
    const std::lock_guard guard(mutex);
    if (const auto found = known.find(key); found != known.end()) return found->second;
  }
  Scheduler scheduler(pace);
  for (const RegisterStep& step : steps) scheduler.add(step);
  const std::lock_guard guard(mutex);
  if (known.size() == kMostKnown) known.clear();
  return known[key] = scheduler.time();
}

VectorTime tensor_call_time(const Instruction& instruction, const Pace& pace) {
  const auto repeats = static_cast<double>(instruction.repeats);
  std::array<double, kUnits> cycles{};
  double conflicts = 0;
  for (const Access& access : instruction.accesses) {
    const bool is_strided = access.block_stride != 1;
    const Work plain = access.writes() ? Work::store : Work::load;
    const Work strided = access.writes() ? Work::store_strided : Work::load_strided;
    const WorkCost cost = cost_of(is_strided ? strided : plain, 4, pace);
    const double extra = is_strided ? conflict_cycles(access.block_stride, cost) : 0;
    // An operand of one block, such as a reduction's result, is not moved in every repeat.
    const double times = bytes_of(access) <= kBlockBytes ? 1 : repeats;
    cycles[static_cast<std::size_t>(cost.unit)] += times * (cost.cycles + extra);
    conflicts += times * extra;
  }
  const WorkCost cost = cost_of(work_of(instruction), element_bytes_of(instruction), pace);
  // The instructions of a routine wait for each other, so two rarely start at once.
  const double each = instruction.passes > 1 ? std::max(1.0, cost.cycles) : cost.cycles;
  cycles[static_cast<std::size_t>(cost.unit)] += repeats * instruction.passes * each;
  const double occupied = std::ranges::max(cycles);
  const double latency =
      cost_of(Work::load, 4, pace).latency + cost.latency + 2 * pace.forwarding_cycles;
  return {occupied, pace.function_start_cycles + latency, std::min(conflicts, occupied)};
}

}  // namespace tilecast_sim::timing
