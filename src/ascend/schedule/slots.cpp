#include "ascend/schedule/slots.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <utility>

#include "ascend/schedule/costs.h"
#include "ascend/schedule/order.h"

namespace tilecast::ascend::scheduling {
namespace {

/// Sets of values whose sides follow from each other. The first choice in a set settles all of it.
class Sides {
 public:
  explicit Sides(std::size_t values)
      : parents_(values), flips_(values), sizes_(values, 1), sides_(values, kNone) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  /// Does nothing if earlier wishes have already related the two.
  void wish(int a, int b, bool apart) {
    auto [root, flip] = find(a);
    auto [other, other_flip] = find(b);
    if (root == other) return;
    if (sizes_[root] < sizes_[other]) std::swap(root, other);
    parents_[other] = root;
    flips_[other] = flip ^ other_flip ^ (apart ? 1 : 0);
    sizes_[root] += sizes_[other];
  }

  /// None while it is open.
  int of(int value) const {
    const auto [root, flip] = find(value);
    return sides_[root] == kNone ? kNone : sides_[root] ^ flip;
  }

  int settle(int value, int preferred) {
    const auto [root, flip] = find(value);
    if (sides_[root] == kNone) sides_[root] = preferred ^ flip;
    return sides_[root] ^ flip;
  }

 private:
  std::pair<int, int> find(int value) const {
    int flip = 0;
    for (; parents_[value] != value; value = parents_[value]) flip ^= flips_[value];
    return {value, flip};
  }

  std::vector<int> parents_;
  std::vector<int> flips_;
  std::vector<int> sizes_;
  std::vector<int> sides_;
};

Sides wished_sides(const Staged& staged) {
  Sides sides(staged.values.size());
  for (const Group& stage : staged.stages) {
    for (const VectorCall& call : stage.calls) {
      if (overwrites_first(call.action.opcode)) sides.wish(call.result, call.sources[0], false);
    }
  }
  // The last stages are the largest, so their wishes come first.
  for (auto stage = staged.stages.rbegin(); stage != staged.stages.rend(); ++stage) {
    for (const VectorCall& call : stage->calls) {
      const int first = first_rival(call.action.opcode);
      if (first != kNone) sides.wish(call.sources[first], call.sources[first + 1], true);
    }
  }
  return sides;
}

class Allocator {
 public:
  explicit Allocator(const Staged& staged)
      : staged_(staged), sides_(wished_sides(staged)), last_read_(last_reads(staged)) {}

  Allocation allocate() {
    made_.slot_of.resize(staged_.values.size());
    for (int input = 0; input < staged_.inputs; ++input) made_.slot_of[input] = new_slot(input);
    for (const Group& stage : staged_.stages) {
      free_.clear();
      for (int place = 0; place < std::ssize(stage.calls); ++place) {
        allocate(stage.calls[place], place);
      }
    }
    return std::move(made_);
  }

 private:
  int new_slot(int value) {
    const StagedValue& facts = staged_.values[value];
    const auto slot = static_cast<int>(made_.slots.size());
    made_.slots.push_back({facts.stage, facts.bits, sides_.settle(value, slot % 2), false, kNone});
    return slot;
  }

  bool can_hold(int slot, int value) const {
    const SlotInfo& info = made_.slots[slot];
    const StagedValue& facts = staged_.values[value];
    const int side = sides_.of(value);
    return (side == kNone || side == info.side) && (info.bits < 8) == (facts.bits < 8) &&
           (!facts.leaves || info.bits <= facts.bits);
  }

  int slot_in_place(const VectorCall& call, int place) const {
    for (const int source : call.sources) {
      if (source != kNoValue && last_read_[source] == place &&
          staged_.values[source].bits == staged_.values[call.result].bits &&
          can_hold(made_.slot_of[source], call.result)) {
        return made_.slot_of[source];
      }
    }
    return kNone;
  }

  /// The one that is nearest in width, and of those the one that has been free the longest.
  int take_free_slot(int value) {
    const auto misfit = [&](int slot) {
      constexpr int kUnfit = 1000;
      return can_hold(slot, value) ? std::abs(made_.slots[slot].bits - staged_.values[value].bits)
                                   : kUnfit;
    };
    const auto best = std::ranges::min_element(free_, {}, misfit);
    if (best == free_.end() || !can_hold(*best, value)) return kNone;
    const int slot = *best;
    free_.erase(best);
    return slot;
  }

  void allocate(const VectorCall& call, int place) {
    const StagedValue& result = staged_.values[call.result];
    int slot = overwrites_first(call.action.opcode) ? made_.slot_of[call.sources[0]]
                                                    : slot_in_place(call, place);
    if (slot == kNone) slot = take_free_slot(call.result);
    if (slot == kNone) slot = new_slot(call.result);
    SlotInfo& info = made_.slots[slot];
    sides_.settle(call.result, info.side);
    info.bits = std::max(info.bits, result.bits);
    info.is_tied = result.leaves && result.is_tied;
    made_.slot_of[call.result] = slot;
    for_each_source(call, [&](int source) {
      const int held = made_.slot_of[source];
      if (last_read_[source] == place && held != slot) free_.push_back(held);
    });
  }

  const Staged& staged_;
  Sides sides_;
  std::vector<int> last_read_;
  std::vector<int> free_;
  Allocation made_;
};

}  // namespace

Allocation allocate_slots(const Staged& staged) { return Allocator(staged).allocate(); }

}  // namespace tilecast::ascend::scheduling
