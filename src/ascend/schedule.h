// Puts vector calls into stages, and their values into slots of UB.
#pragma once

#include <array>
#include <vector>

#include "ascend/limits.h"
#include "ascend/lower.h"
#include "ascend/shipped/recipe.h"

namespace tilecast::ascend {

/// A tensor, as a stage sees it.
struct Reference {
  int index = kNone;
  bool is_edge = false;  ///< If not, it is a slot.
};

struct ScheduledCall {
  Action action;
  int result;  ///< A slot.
  std::array<Reference, 3> sources;
  int join = kNone;
  bool needs_barrier = false;  ///< Before it. The tiler sets those between stages.
};

/// What `export` prints, and what the back ends walk.
struct Schedule {
  Recipe recipe;
  std::vector<std::vector<ScheduledCall>> stages;
  int uniforms = 0;
};

/// Throws ValueError, whose message starts with "cannot", if too many values are alive at once.
Schedule schedule(const Lowered& lowered);

}  // namespace tilecast::ascend
