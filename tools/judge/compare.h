// The contest's rule for one output.
#pragma once

#include <functional>

#include "tools/judge/array.h"

namespace tilecast::judge {

struct Tolerance {
  double absolute = 0;
  double relative = 0;
  double most_error = 0;
};

/// That of the contest's Add problem. Integers have none.
Tolerance usual_tolerance(ContestType type);

/// Whether an element that is outside the tolerance may be right all the same.
using Excuse = std::function<bool(const Array& actual, std::int64_t index, const Tolerance&)>;

/// What an output is forgiven on values that the contest's thresholds were not made for.
struct Leeway {
  /// For each element, what is taken off its error: infinity if it is not judged. If there are any,
  /// the tolerance also grows with an expected value above 1.
  std::vector<double> errors;
  bool nan_matches_infinity = false;
  Excuse excuse = nullptr;
};

/// Between two elements of arrays whose types are both floats, or both not.
double error_at(const Array& a, const Array& b, std::int64_t index);

struct Comparison {
  bool passes = true;
  std::int64_t count = 0;
  std::int64_t wrong = 0;  ///< Outside the tolerance, or beyond the limit on the error.
  std::int64_t first_wrong = -1;
  double max_error = 0;
  bool only_last_bit = true;  ///< Each wrong float is a neighbour of the right one.
};

Comparison compare(const Array& actual, const Array& expected, const Tolerance& tolerance,
                   const Leeway& leeway = {});

}  // namespace tilecast::judge
