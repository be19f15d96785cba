// What Cast does to its lanes.
#pragma once

#include <cstddef>

#include "tilecast_sim/cast.h"

namespace tilecast_sim::lanewise {

struct Conversion {
  Type from;
  Type to;
  AscendC::RoundMode mode;
  bool saturates = true;  ///< By the flag for the result's type.
  float scale = 1;        ///< From int32_t to half.
};

/// At most a piece, of a pair that the chip has. `from` and `to` must not overlap.
void convert(const Conversion& how, const void* from, void* to, std::size_t count);

/// The part of `convert` that has no loops for each type. False for any other pair.
bool convert_rare_pair(const Conversion& how, const void* from, void* to, std::size_t count);

}  // namespace tilecast_sim::lanewise
