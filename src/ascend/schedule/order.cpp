#include "ascend/schedule/order.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

namespace tilecast::ascend::scheduling {
namespace {

using Calls = std::vector<VectorCall>;

/// Orders the calls of one stage, whose results are still numbered one after the other.
class Orderer {
 public:
  Orderer(const Staged& staged, const Calls& calls)
      : values_(staged.values), calls_(calls), first_(calls.front().result) {}

  /// The written order suits chains whose parts are shared, and the other suits trees.
  Calls best() const {
    Calls other = hungriest_first();
    return peak_bits(other) < peak_bits(calls_) ? other : calls_;
  }

 private:
  /// The places of the calls that make the sources.
  std::vector<int> makers_of(const VectorCall& call) const {
    std::vector<int> makers;
    for_each_source(call, [&](int source) {
      if (source >= first_) makers.push_back(source - first_);
    });
    return makers;
  }

  /// Depth first. Of a call's sources, the one that needs the most slots is computed first.
  Calls hungriest_first() const {
    std::vector<int> needs(calls_.size(), 1);
    std::vector<std::vector<int>> makers(calls_.size());
    std::vector<int> pending;
    for (int place = 0; place < std::ssize(calls_); ++place) {
      makers[place] = makers_of(calls_[place]);
      std::ranges::stable_sort(makers[place], std::greater(), [&](int at) { return needs[at]; });
      int held = 0;
      for (const int at : makers[place]) needs[place] = std::max(needs[place], needs[at] + held++);
      if (values_[calls_[place].result].leaves) pending.push_back(place);
    }
    std::ranges::reverse(pending);
    Calls ordered;
    std::vector<bool> is_done(calls_.size());
    while (!pending.empty()) {
      const int place = pending.back();
      const auto next = std::ranges::find_if(makers[place], [&](int at) { return !is_done[at]; });
      if (next != makers[place].end()) {
        pending.push_back(*next);
        continue;
      }
      if (!is_done[place]) ordered.push_back(calls_[place]);
      is_done[place] = true;
      pending.pop_back();
    }
    return ordered;
  }

  int peak_bits(const Calls& calls) const {
    std::vector<int> readers(calls.size());
    for (const VectorCall& call : calls) {
      for (const int at : makers_of(call)) ++readers[at];
    }
    int alive = 0;
    int peak = 0;
    for (const VectorCall& call : calls) {
      for (const int at : makers_of(call)) {
        const StagedValue& value = values_[first_ + at];
        if (--readers[at] == 0 && !value.leaves) alive -= value.bits;
      }
      alive += values_[call.result].bits;
      peak = std::max(peak, alive);
    }
    return peak;
  }

  const std::vector<StagedValue>& values_;
  const Calls& calls_;
  int first_;
};

/// Only f32 values are overwritten, and they stay the same when they are multiplied by 1.
constexpr Action kCopy = {
    Opcode::muls, Lane::f32, Lane::f32, 0, 32, -1, std::bit_cast<std::uint32_t>(1.0F)};

void add_copies(Staged& staged, int stage, const std::vector<int>& last_read) {
  Calls calls;
  int place = 0;
  for (VectorCall call : staged.stages[stage].calls) {
    const auto dies = [&](int value) {
      return staged.values[value].stage == stage && last_read[value] == place;
    };
    auto& [first, second, third] = call.sources;
    if (call.action.opcode == Opcode::fused_mul_add && !dies(first)) std::swap(first, second);
    if (overwrites_first(call.action.opcode) && !dies(first)) {
      const StagedValue& source = staged.values[first];
      const int copy = staged.add_value({{source.bits}, stage, source.inputs});
      calls.push_back({kCopy, copy, {first, kNoValue, kNoValue}});
      first = copy;
    }
    calls.push_back(call);
    ++place;
  }
  staged.stages[stage].calls = std::move(calls);
}

}  // namespace

std::vector<int> last_reads(const Staged& staged) {
  std::vector<int> places(staged.values.size(), kNone);
  for (const Group& stage : staged.stages) {
    for (int place = 0; place < std::ssize(stage.calls); ++place) {
      for_each_source(stage.calls[place], [&](int source) {
        if (!staged.values[source].leaves) places[source] = place;
      });
    }
  }
  return places;
}

void order_calls(Staged& staged) {
  for (Group& stage : staged.stages) stage.calls = Orderer(staged, stage.calls).best();
  const std::vector<int> last_read = last_reads(staged);
  for (int stage = 0; stage < std::ssize(staged.stages); ++stage) {
    add_copies(staged, stage, last_read);
  }
}

int place_barriers(std::vector<ScheduledCall>& calls, int slots) {
  // For each slot, how many barriers must come before the next call that reads it, or writes it.
  std::vector<int> before_read(slots);
  std::vector<int> before_write(slots);
  std::vector<std::vector<ScheduledCall>> rounds;
  for (const ScheduledCall& call : calls) {
    const auto for_each_slot = [&call](const auto& visit) {
      for (const Reference& source : call.sources) {
        if (source.index != kNone && !source.is_edge) visit(source.index);
      }
    };
    int round = before_write[call.result];
    for_each_slot([&](int slot) { round = std::max(round, before_read[slot]); });
    for_each_slot([&](int slot) { before_write[slot] = std::max(before_write[slot], round + 1); });
    before_read[call.result] = before_write[call.result] = round + 1;
    if (round == std::ssize(rounds)) rounds.emplace_back();
    rounds[round].push_back(call);
  }
  calls.clear();
  for (std::vector<ScheduledCall>& round : rounds) {
    round.front().needs_barrier = !calls.empty();
    calls.insert(calls.end(), round.begin(), round.end());
  }
  return static_cast<int>(rounds.size()) - 1;
}

}  // namespace tilecast::ascend::scheduling
