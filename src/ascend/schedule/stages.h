// Groups vector calls by the inputs that they depend on.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ascend/lower.h"
#include "ascend/shipped/recipe.h"

namespace tilecast::ascend::scheduling {

/// How far a formula is taken apart. Less needs fewer stages and edges.
struct Detail {
  /// Calls that depend on more inputs than this share one stage. Below 0, so do the constants.
  int most_inputs;
  /// Whether joins read constants from a stage of their own, and may each have their own edge.
  bool spends_edges;
};

struct StagedValue : Value {
  int stage = kNone;
  std::uint32_t inputs = 0;  ///< A bit for each that it depends on.
  bool leaves = false;       ///< An edge reads it.
};

struct Group {
  std::uint32_t inputs = 0;
  Placing placing = Placing::anywhere;
  std::vector<VectorCall> calls;
};

/// Value i is input i. A stage comes after those that it reads.
struct Staged {
  int add_value(const StagedValue& value) {
    values.push_back(value);
    return static_cast<int>(values.size()) - 1;
  }

  int inputs = 0;
  std::vector<StagedValue> values;
  std::vector<Group> stages;
  std::vector<int> outputs;
};

/// Nothing if there would be too many stages.
std::optional<Staged> group_into_stages(const Lowered& lowered, Detail detail);

/// Calls `visit` with each source of `call`, once even if it is named twice.
template <class Visit>
void for_each_source(const VectorCall& call, const Visit& visit) {
  const auto [first, second, third] = call.sources;
  if (first != kNoValue) visit(first);
  if (second != kNoValue && second != first) visit(second);
  if (third != kNoValue && third != first && third != second) visit(third);
}

}  // namespace tilecast::ascend::scheduling
