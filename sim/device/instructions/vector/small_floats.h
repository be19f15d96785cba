// The floats of 8 and 4 bits.
#pragma once

#include <cstdint>

#include "sim/device/instructions/vector/conversions.h"
#include "tilecast_sim/a5/scalars.h"

namespace tilecast_sim::lanewise {

constexpr bool is_small_float(Type type) { return type >= Type::f8_e4m3 && type <= Type::f4_e1m2; }

/// The bits of `value` in the type `how.to`.
std::uint8_t to_small_float(const Conversion& how, float value);

}  // namespace tilecast_sim::lanewise
