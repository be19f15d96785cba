#include "ascend/schedule.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "ascend/schedule/costs.h"
#include "ascend/schedule/order.h"
#include "ascend/schedule/slots.h"
#include "ascend/schedule/stages.h"
#include "tilecast/error.h"

namespace tilecast::ascend {
namespace {

using scheduling::Detail;
using scheduling::Group;
using scheduling::Staged;

/// Where the tiler cannot broadcast by strides, each edge takes a buffer of its own.
constexpr int kMostEdgesOfOneValue = 2;

/// Turns values into slots and edges.
class Assembler {
 public:
  Assembler(const Staged& staged, Detail detail) : staged_(staged), detail_(detail) {
    scheduling::Allocation allocation = scheduling::allocate_slots(staged);
    slot_of_ = std::move(allocation.slot_of);
    made_.recipe = {staged.inputs,
                    static_cast<int>(staged.outputs.size()),
                    1,
                    false,
                    {},
                    std::move(allocation.slots),
                    {},
                    {}};
  }

  Schedule assemble() {
    for (const Group& group : staged_.stages) add_stage(group);
    for (const int output : staged_.outputs) {
      made_.recipe.edges.push_back({slot_of_[output], kNone, false});
    }
    for (int stage = 0; stage < std::ssize(made_.stages); ++stage) {
      if (can_run_as_loaded(stage)) made_.recipe.stages[stage].placing = Placing::as_loaded;
      find_replacements(made_.stages[stage]);
    }
    return std::move(made_);
  }

 private:
  /// The calls of the present stage that read one value from outside it.
  struct Readers {
    int count = 0;
    bool can_all_join = true;
    int edge = kNone;
  };

  int present_stage() const { return static_cast<int>(made_.stages.size()); }
  bool comes_by_edge(int value) const { return staged_.values[value].stage != present_stage(); }

  /// A Select can join together with a comparison that it alone reads, if their lanes are alike.
  void find_choices(const Group& group) {
    tests_.clear();
    std::map<int, int> reads;
    std::map<int, const VectorCall*> comparisons;
    for (const VectorCall& call : group.calls) {
      scheduling::for_each_source(call, [&](int source) { ++reads[source]; });
      if (call.action.opcode == Opcode::compare_scalar && comes_by_edge(call.sources[0]))
        comparisons[call.result] = &call;
    }
    const auto is_smaller = [&](int value) {
      return value != kNoValue && comes_by_edge(value) &&
             staged_.values[value].inputs != group.inputs;
    };
    for (const VectorCall& call : group.calls) {
      const auto [bits, yes, no] = call.sources;
      if (!is_select(call.action.opcode) || !comparisons.contains(bits)) continue;
      const VectorCall& test = *comparisons[bits];
      if (reads[bits] == 1 && test.action.lane == call.action.lane &&
          (is_smaller(test.sources[0]) || is_smaller(yes) || is_smaller(no)))
        tests_[bits] = kNone;
    }
  }

  bool is_choice(const VectorCall& call) const {
    return tests_.contains(is_select(call.action.opcode) ? call.sources[0] : call.result);
  }

  void count_readers(const Group& group) {
    readers_.clear();
    for (const VectorCall& call : group.calls) {
      scheduling::for_each_source(call, [&](int source) {
        if (!comes_by_edge(source)) return;
        ++readers_[source].count;
        if (!can_join(call.action.opcode) && !is_choice(call))
          readers_[source].can_all_join = false;
      });
    }
  }

  int edge_for(int value, const Group& group) {
    Readers& readers = readers_[value];
    const std::uint32_t inputs = staged_.values[value].inputs;
    const bool is_affordable =
        readers.count == 1 ||
        (detail_.spends_edges && (inputs == 0 || readers.count <= kMostEdgesOfOneValue));
    const bool may_stride = readers.can_all_join && is_affordable && inputs != group.inputs;
    if (may_stride || readers.edge == kNone) {
      readers.edge = static_cast<int>(made_.recipe.edges.size());
      made_.recipe.edges.push_back({slot_of_[value], present_stage(), may_stride});
    }
    return readers.edge;
  }

  ScheduledCall resolve(const VectorCall& call, const Group& group) {
    ScheduledCall made = {call.action, slot_of_[call.result], {}};
    scheduling::for_each_source(call, [&](int source) {
      const Reference reference = comes_by_edge(source) ? Reference{edge_for(source, group), true}
                                                        : Reference{slot_of_[source], false};
      for (std::size_t i = 0; i < call.sources.size(); ++i) {
        if (call.sources[i] == source) made.sources[i] = reference;
      }
    });
    const auto may_stride = [this](const Reference& source) {
      return source.is_edge && made_.recipe.edges[source.index].may_stride;
    };
    if (is_choice(call) || std::ranges::any_of(made.sources, may_stride)) add_join(call, made);
    return made;
  }

  void add_join(const VectorCall& call, ScheduledCall& made) {
    const bool selects = is_select(call.action.opcode);
    const auto edge = [&](int i) {
      const Reference& source = made.sources[selects ? i + 1 : i];
      return source.is_edge ? source.index : kNone;
    };
    made.join = static_cast<int>(made_.recipe.joins.size());
    made_.recipe.joins.push_back({present_stage(),
                                  made.result,
                                  call.action.bits / 8,
                                  {edge(0), edge(1)},
                                  selects ? tests_.at(call.sources[0]) : kNone});
    if (call.action.opcode == Opcode::compare_scalar) tests_[call.result] = made.join;
  }

  bool has_conflict(const VectorCall& call) const {
    const int first = scheduling::first_rival(call.action.opcode);
    if (first == kNone) return false;
    const int a = slot_of_[call.sources[first]];
    const int b = slot_of_[call.sources[first + 1]];
    return a != b && made_.recipe.slots[a].side == made_.recipe.slots[b].side;
  }

  void add_stage(const Group& group) {
    Recipe& recipe = made_.recipe;
    find_choices(group);
    count_readers(group);
    StageInfo info = {group.inputs, group.placing, static_cast<int>(group.calls.size()), 0, 0};
    std::vector<ScheduledCall> calls;
    for (const VectorCall& call : group.calls) {
      calls.push_back(resolve(call, group));
      info.cycles += scheduling::cycles_of(call.action, has_conflict(call));
      if (!is_choice(call))
        recipe.granule = std::max(recipe.granule, scheduling::granule_of(call.action));
      recipe.selects = recipe.selects || is_select(call.action.opcode);
      made_.uniforms = std::max(made_.uniforms, (call.action.uniform_word + 2) / 2);
    }
    info.barriers = scheduling::place_barriers(calls, static_cast<int>(recipe.slots.size()));
    recipe.stages.push_back(info);
    made_.stages.push_back(std::move(calls));
  }

  /// A slot's first call may write over a source that nothing reads afterwards.
  void find_replacements(const std::vector<ScheduledCall>& calls) {
    Recipe& recipe = made_.recipe;
    std::vector<int> reads_left(recipe.edges.size());
    for (const ScheduledCall& call : calls) {
      for (const Reference& source : call.sources) {
        if (source.is_edge) ++reads_left[source.index];
      }
    }
    std::vector<bool> is_written(recipe.slots.size());
    std::vector<int> being_read;  // The edges of the calls since the last barrier.
    for (const ScheduledCall& call : calls) {
      if (call.needs_barrier) being_read.clear();
      SlotInfo& slot = recipe.slots[call.result];
      for (const Reference& source : call.sources) {
        if (!source.is_edge) continue;
        if (--reads_left[source.index] == 0 && !is_written[call.result] &&
            std::ranges::count(being_read, source.index) == 0 && slot.replaces == kNone &&
            can_replace(slot, call, source.index))
          slot.replaces = source.index;
        being_read.push_back(source.index);
      }
      is_written[call.result] = true;
    }
  }

  bool can_replace(const SlotInfo& slot, const ScheduledCall& call, int edge) const {
    const std::vector<EdgeInfo>& edges = made_.recipe.edges;
    const auto reads_it_too = [&](const EdgeInfo& other) {
      return other.slot == edges[edge].slot && (other.stage >= slot.stage || other.stage == kNone);
    };
    // The first opcodes are those that work lane by lane, on one width.
    return call.action.opcode < Opcode::cast && call.action.bits == slot.bits &&
           std::ranges::count_if(edges, reads_it_too) == 1;
  }

  bool can_run_as_loaded(int stage) const {
    const Recipe& recipe = made_.recipe;
    const StageInfo& info = recipe.stages[stage];
    if (info.placing != Placing::anywhere || !std::has_single_bit(info.inputs)) return false;
    const int input = std::countr_zero(info.inputs);
    return std::ranges::none_of(recipe.edges, [&](const EdgeInfo& edge) {
      const SlotInfo& slot = recipe.slots[edge.slot];
      if (edge.slot == input) return edge.stage != stage;
      return slot.stage == stage && slot.is_tied;
    });
  }

  const Staged& staged_;
  Detail detail_;
  std::vector<int> slot_of_;
  std::map<int, Readers> readers_;
  std::map<int, int> tests_;  ///< From the bits of a comparison that is a join, to that join.
  Schedule made_;
};

bool is_within_limits(const Recipe& recipe) {
  return std::ssize(recipe.edges) <= kMostEdges && std::ssize(recipe.joins) <= kMostJoins &&
         std::ssize(recipe.slots) <= kMostSlots;
}

}  // namespace

Schedule schedule(const Lowered& lowered) {
  constexpr std::array<Detail, 7> kDetails = {{{kMostTensorInputs, true},
                                               {kMostTensorInputs, false},
                                               {2, true},
                                               {2, false},
                                               {1, false},
                                               {0, true},
                                               {kNone, false}}};
  for (const Detail detail : kDetails) {
    std::optional<Staged> staged = scheduling::group_into_stages(lowered, detail);
    if (!staged) continue;
    scheduling::order_calls(*staged);
    Schedule made = Assembler(*staged, detail).assemble();
    if (is_within_limits(made.recipe)) return made;
  }
  throw ValueError(fmt::format(
      "cannot keep more than {} tensors in UB at once; cut the formula into parts", kMostSlots));
}

}  // namespace tilecast::ascend
