// Single elements of any type, for work that is too rare to have a loop for each type.
#pragma once

#include <cstddef>

#include "sim/arch/architecture.h"

namespace tilecast_sim::lanewise {

/// Holds any integer element, and any sum of two.
__extension__ using Whole = __int128;

constexpr bool is_integer(Type type) { return type >= Type::boolean && type <= Type::u64; }
constexpr bool is_complex(Type type) { return type == Type::c32 || type == Type::c64; }
/// The type of a complex number's parts.
constexpr Type part_of(Type type) { return type == Type::c32 ? Type::f16 : Type::f32; }

/// For integers of 8 bits and more.
Whole load_whole(Type type, const void* data, std::size_t index);
void store_whole(Type type, void* data, std::size_t index, Whole value, bool saturates);

/// For half, bfloat16_t, float and double. Rounds once, to nearest even. Only 16-bit floats
/// saturate.
double load_real(Type type, const void* data, std::size_t index);
void store_real(Type type, void* data, std::size_t index, double value, bool saturates = false);

}  // namespace tilecast_sim::lanewise
