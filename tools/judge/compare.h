// The contest's rule for one output.
#pragma once

#include "tools/judge/array.h"

namespace tilecast::judge {

struct Tolerance {
  double absolute = 0;
  double relative = 0;
  double most_error = 0;
};

/// That of the contest's Add problem. Integers have none.
Tolerance usual_tolerance(ContestType type);

struct Comparison {
  bool passes = true;
  std::int64_t count = 0;
  std::int64_t wrong = 0;  ///< Outside the tolerance, or beyond the limit on the error.
  std::int64_t first_wrong = -1;
  double max_error = 0;
  bool only_last_bit = true;  ///< Each wrong float is a neighbour of the right one.
};

Comparison compare(const Array& actual, const Array& expected, const Tolerance& tolerance);

}  // namespace tilecast::judge
