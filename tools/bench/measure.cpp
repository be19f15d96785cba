#include "tools/bench/measure.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <limits>

#include "core/shape.h"
#include "tools/bench/spot_check.h"
#include "tools/bench/streaming.h"
#include "tools/bench/workload.h"

namespace tilecast::bench {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

template <class Action>
double seconds_for(const Action& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The first run pays for whatever its predecessor left in the caches; the second does not.
template <class Action>
double best_of_two(const Action& action) {
  const double first = seconds_for(action);
  return std::min(first, seconds_for(action));
}

/// Makes the first call, and starts a Timing only if its answer is right.
Timing checked_start(const Case& c, const Workload& workload) {
  workload.call();
  if (const auto index = find_wrong_element(c.callee, workload.inputs(), workload.outputs())) {
    throw WrongResult(fmt::format("{}: wrong result at {}", c.name, to_string(*index)));
  }
  return {c.name, elements_of(c.outputs[0]), bytes_moved(c), kNever};
}

}  // namespace

Timing time_call(const Case& c, const Arena& arena) {
  constexpr double kShortestBatch = 200e-6;  // Long enough that reading the clock does not count.
  constexpr double kTotalSeconds = 0.1;
  constexpr int kFewestBatches = 10;

  const Workload workload(c, arena);
  Timing timing = checked_start(c, workload);
  int calls = 1;
  const auto batch = [&] {
    for (int i = 0; i < calls; ++i) workload.call();
  };
  while (best_of_two(batch) < kShortestBatch) calls *= 2;
  double spent = 0;
  for (int batches = 0; batches < kFewestBatches || spent < kTotalSeconds; ++batches) {
    const double seconds = seconds_for(batch);
    timing.seconds = std::min(timing.seconds, seconds / calls);
    spent += seconds;
  }
  return timing;
}

Timing time_against_limit(const Case& c, const Arena& arena) {
  constexpr int kRounds = 6;
  // After the opening rounds, a loop this far behind the best one drops out to save time.
  constexpr int kOpeningRounds = 2;
  constexpr double kOutOfTheRace = 1.15;

  const Workload workload(c, arena);
  Timing timing = checked_start(c, workload);
  timing.limit_seconds = kNever;
  std::array<double, kStreamingLoops.size()> best{};
  best.fill(kNever);
  for (int round = 0; round < kRounds; ++round) {
    timing.seconds = std::min(timing.seconds, best_of_two([&] { workload.call(); }));
    for (std::size_t i = 0; i < best.size(); ++i) {
      if (round >= kOpeningRounds && best[i] > kOutOfTheRace * timing.limit_seconds) continue;
      const auto loop = [&] { stream(workload.traffic(), kStreamingLoops[i]); };
      best[i] = std::min(best[i], best_of_two(loop));
      timing.limit_seconds = std::min(timing.limit_seconds, best[i]);
    }
  }
  return timing;
}

}  // namespace tilecast::bench
