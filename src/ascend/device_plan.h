// How a call's operands lie on the device, and their copies to and from there.
#pragma once

#include <cstddef>

#include "ascend/runtime.h"
#include "ascend/shipped/recipe.h"
#include "core/pass.h"

namespace tilecast::ascend {

/// An input goes up as it lies, gaps and all, unless it has a negative stride. Such an input, and
/// every output, is dense on the device in the plan's order.
class DevicePlan {
 public:
  DevicePlan(const Pass& pass, const Recipe& recipe);

  /// What the kernel runs.
  WidePlan merged() const;

  /// Room for an output, or the copy of an input. Null for an input that is not read.
  std::byte* place(Session& session, int operand) const;

  /// Writes the output's elements, and nothing between them.
  void download(Session& session, int output, const std::byte* from) const;

 private:
  bool is_rearranged(int operand) const;
  std::int64_t bytes_of(int operand) const;

  const Pass& pass_;
  WidePlan plan_;           ///< With the axes of the pass.
  std::uint64_t read_ = 0;  ///< A bit for each operand that the kernel loads.
};

}  // namespace tilecast::ascend
