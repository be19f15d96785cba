// How a new result lies in memory. _torch_fakes.py follows the same rule for symbolic sizes.
#pragma once

#include <cstdint>
#include <span>

#include "tilecast/operand.h"

namespace tilecast::python {

/// NumPy's "C" and "K".
enum class Order : std::uint8_t { row_major, keep };

/// Dense strides. To keep the order, the axes along which the first of the largest inputs moves
/// change places so as to lie as they do in it. The other axes stay where they are.
Dims result_strides(const Dims& shape, Order order, std::span<const Operand> inputs);

}  // namespace tilecast::python
