// The elements of the inputs that stand at the place of one element of an output.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/judge/array.h"

namespace tilecast::judge {

struct InputValues {
  std::string name;
  /// An axis without an index is taken whole, as when it is reduced.
  std::vector<std::optional<std::int64_t>> index;
  std::vector<std::string> values;  ///< The first few.
  bool has_more = false;
};

/// What a problem says of an input: its name, and the names of its axes.
struct InputNames {
  std::string name;
  std::vector<std::string> axes;
};

Shape coordinates_of(std::int64_t index, Shape shape);

/// `index` is in an output of the shape `output`.
std::vector<InputValues> inputs_at(const std::vector<InputNames>& names,
                                   const std::vector<Array>& inputs, const Shape& output,
                                   const Shape& index);

/// As in "x[2, 0] = 0.5" or "x[2, :] = 0.5, 1, ...".
std::string to_text(const InputValues& input);

}  // namespace tilecast::judge
