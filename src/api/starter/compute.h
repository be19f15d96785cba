// The `Compute` functions of a new kernel: its formula on one tile, as plain vector calls.
#pragma once

#include <string>

#include "api/starter/starter.h"

namespace tilecast::starter {

struct ComputeCode {
  std::string text;
  int work_tiles = 0;  ///< Each has kTile floats. With none, the functions have no `work`.
  bool needs_words = false;
  /// Some calls compute two bytes in one lane, so that neither may be undefined.
  bool pairs_bytes = false;
};

/// A bool is a byte.
std::string_view cpp_type(DType dtype);

/// One overload for each column. Throws ValueError if two would have the same parameters.
ComputeCode print_compute(const Starter& starter);

/// Joins the items with commas, and breaks lines that grow too long. `head` starts the first line.
std::string wrapped_list(const std::string& head, const std::vector<std::string>& items,
                         std::string_view tail);

}  // namespace tilecast::starter
