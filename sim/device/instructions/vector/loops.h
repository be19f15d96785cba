// What each arithmetic instruction does to its lanes.
#pragma once

#include <cstddef>

#include "tilecast_sim/vector.h"

namespace tilecast_sim::lanewise {

/// `old` is what the result held. Operands that the operation lacks are not read.
template <class T>
using Loop = void (*)(T* to, const T* a, const T* b, const T* old, std::size_t count);

/// For float, and 16-bit and 32-bit integers. `saturates` is for signed integers.
template <class T>
Loop<T> loop_for(Op op, bool saturates);

}  // namespace tilecast_sim::lanewise
