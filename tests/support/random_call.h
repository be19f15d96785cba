// Seeded valid calls of any operator, for any back end.
#pragma once

#include <cstdint>
#include <vector>

#include "support/call.h"
#include "support/random.h"

namespace tilecast::test {

/// How often a tensor departs from the dense row-major layout, in percent.
struct LayoutOdds {
  int permuted = 0;  ///< Of each tensor. The rest are of each axis.
  int reversed = 0;
  int stepped = 0;   ///< Takes every second, third or fifth element.
  int padded = 0;    ///< Has a gap after it.
  int repeated = 0;  ///< Has stride 0. Not for outputs.
};

/// What kind of calls to make. The numbers are odds in percent.
struct Recipe {
  std::vector<DType> types{kAllTypes.begin(), kAllTypes.end()};
  int mixed = 0;      ///< An input has a type of its own.
  int cast = 0;       ///< The output has another type than the result.
  int number = 0;     ///< An input is a plain number.
  int broadcast = 0;  ///< An input lacks an axis.
  int in_place = 0;   ///< The output is an input that suits.
  LayoutOdds inputs = {};
  LayoutOdds output = {};
};

/// Sizes are often next to a power of two, and multiply to at most `max_count`.
Shape random_shape(Random& random, int rank, std::int64_t max_count);

Shape random_strides(Random& random, const Shape& shape, const LayoutOdds& odds);

/// A factor that is valid for results of type `result`.
Number random_factor(Random& random, DType result);

/// A call of any operator that can give an output of this shape.
Call random_call(Random& random, const Shape& shape, const Recipe& recipe);

}  // namespace tilecast::test
