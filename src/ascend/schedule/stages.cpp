#include "ascend/schedule/stages.h"

#include <bit>
#include <map>
#include <utility>

#include "ascend/limits.h"

namespace tilecast::ascend::scheduling {
namespace {

/// A bit for each stage.
using StageSet = std::uint64_t;
static_assert(kMostStages <= 64);

constexpr StageSet only(int stage) { return StageSet{1} << stage; }

template <class Visit>
void for_each_stage(StageSet stages, const Visit& visit) {
  for (; stages != 0; stages &= stages - 1) visit(std::countr_zero(stages));
}

class Grouper {
 public:
  Grouper(const Lowered& lowered, Detail detail)
      : lowered_(lowered), detail_(detail), facts_(lowered.values.size()) {}

  std::optional<Staged> group() {
    find_homes();
    if (std::ssize(placings_) > kMostStages) return std::nullopt;
    find_places();
    staged_.inputs = lowered_.inputs;
    for (int input = 0; input < lowered_.inputs; ++input) {
      facts_[input].renamed =
          staged_.add_value({lowered_.values[input], kNone, facts_[input].inputs});
    }
    for_each_stage(of_constants_, [this](int stage) { write_with_sources(stage); });
    for (const int output : lowered_.outputs) {
      if (facts_[output].home != kNone) write_with_sources(facts_[output].home);
      staged_.outputs.push_back(facts_[output].renamed);
      staged_.values[facts_[output].renamed].leaves = true;
    }
    return std::move(staged_);
  }

 private:
  struct Facts {
    const VectorCall* call = nullptr;
    std::uint32_t inputs = 0;
    int home = kNone;     ///< A comparison's bits have none.
    StageSet places = 0;  ///< The stages that compute it.
    int renamed = kNoValue;
  };

  bool is_mask(int value) const { return lowered_.values[value].bits < 8; }

  /// Filling a slot again is cheaper than keeping a whole tile of one number.
  bool is_made_anew(int source, const VectorCall& reader) const {
    const VectorCall* maker = facts_[source].call;
    return maker != nullptr && maker->action.opcode == Opcode::duplicate &&
           !(detail_.spends_edges && can_join(reader.action.opcode));
  }

  int stage_for(const VectorCall& call, std::uint32_t inputs) {
    const Opcode opcode = call.action.opcode;
    std::pair<Placing, std::int64_t> key = {Placing::anywhere, inputs};
    if (opcode == Opcode::low_words || opcode == Opcode::high_words) {
      key.first = Placing::as_loaded;
    } else if (opcode == Opcode::join_words) {
      key = {Placing::as_stored, call.result};
    } else if (std::popcount(inputs) > detail_.most_inputs) {
      key.second = kNone;
    }
    const auto [found, is_new] = stages_.emplace(key, static_cast<int>(placings_.size()));
    if (is_new) placings_.push_back(key.first);
    return found->second;
  }

  void find_homes() {
    for (int input = 0; input < lowered_.inputs; ++input) facts_[input].inputs = 1U << input;
    for (const VectorCall& call : lowered_.calls) {
      Facts& facts = facts_[call.result];
      facts.call = &call;
      for_each_source(call, [&](int source) { facts.inputs |= facts_[source].inputs; });
      if (!is_mask(call.result)) facts.home = stage_for(call, facts.inputs);
    }
  }

  /// A comparison goes to every stage that needs its bits. All else is computed at home, if at all.
  void find_places() {
    const auto want_at_home = [this](int value) {
      Facts& facts = facts_[value];
      if (facts.home != kNone) facts.places = only(facts.home);
      return facts.places;
    };
    for (const int output : lowered_.outputs) want_at_home(output);
    for (auto call = lowered_.calls.rbegin(); call != lowered_.calls.rend(); ++call) {
      const StageSet places = facts_[call->result].places;
      if (places == 0) continue;
      for_each_source(*call, [&](int source) {
        if (is_made_anew(source, *call)) return;
        if (is_mask(source)) {
          facts_[source].places |= places;
        } else {
          const StageSet home = want_at_home(source);
          for_each_stage(places, [&](int stage) { reads_[stage] |= home & ~only(stage); });
        }
      });
    }
    const auto constants = stages_.find({Placing::anywhere, 0});
    if (constants != stages_.end()) of_constants_ = only(constants->second);
  }

  /// Depth first, so that a result is used soon after it is made.
  void write_with_sources(int stage) {
    if ((written_ & only(stage)) != 0) return;
    written_ |= only(stage);
    for_each_stage(reads_[stage], [this](int source) { write_with_sources(source); });
    Group group = {.placing = placings_[stage], .calls = {}};
    for (const VectorCall& call : lowered_.calls) {
      if ((facts_[call.result].places & only(stage)) == 0) continue;
      facts_[call.result].renamed = write(call, group);
    }
    if (!group.calls.empty()) staged_.stages.push_back(std::move(group));
  }

  int write(const VectorCall& call, Group& group) {
    const auto stage = static_cast<int>(staged_.stages.size());
    VectorCall made = call;
    for (int& source : made.sources) {
      if (source == kNoValue) continue;
      const Facts& facts = facts_[source];
      source = is_made_anew(source, call) ? write(*facts.call, group) : facts.renamed;
      if (staged_.values[source].stage != stage) staged_.values[source].leaves = true;
    }
    const std::uint32_t inputs = facts_[call.result].inputs;
    made.result = staged_.add_value({lowered_.values[call.result], stage, inputs});
    group.inputs |= inputs;
    group.calls.push_back(made);
    return made.result;
  }

  const Lowered& lowered_;
  Detail detail_;
  std::vector<Facts> facts_;
  std::map<std::pair<Placing, std::int64_t>, int> stages_;
  std::vector<Placing> placings_;
  std::array<StageSet, kMostStages> reads_{};
  StageSet of_constants_ = 0;
  StageSet written_ = 0;
  Staged staged_;
};

}  // namespace

std::optional<Staged> group_into_stages(const Lowered& lowered, Detail detail) {
  return Grouper(lowered, detail).group();
}

}  // namespace tilecast::ascend::scheduling
