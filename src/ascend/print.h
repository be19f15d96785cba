// A schedule as straight-line Ascend C.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "ascend/schedule.h"

namespace tilecast::ascend {

/// All of it is for the namespace tilecast::ascend.
struct PrintedKernel {
  /// `template <class Tile> __aicore__ inline void NAME(Tile& tile)`, which computes one tile. It
  /// needs only the vendor's header and `headers`, so it can come before the rest of our sources.
  std::string compute;
  /// `inline Recipe NAME_recipe()`, for the host. It needs shipped/recipe.h.
  std::string recipe;
  /// Shipped headers that `compute` needs, by their paths from src/.
  std::vector<std::string> headers;
  std::vector<std::string> later_headers = {};  ///< Those that may come after it.
};

/// The names are the tensors', for variables and comments.
PrintedKernel print_kernel(const Schedule& schedule, std::string_view name,
                           std::span<const std::string> input_names);

}  // namespace tilecast::ascend
