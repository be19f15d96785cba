// What the register API's arithmetic gives for plain arrays of elements.
#pragma once

#include "sim/device/instructions/registers/compute/elements.h"

namespace tilecast_sim::reg {

/// The elements of a call. Those that its operation lacks are not read, but are never null.
struct Operands {
  const void* a;
  const void* b;
  const void* old;
};

/// The control register's say.
struct Saturation {
  bool of_halves;
  bool of_integers;
};

/// As many as a register of 16-bit floats has, or two have parts of complex numbers.
using Floats = std::array<float, kBytes>;

constexpr bool is_floating(Type type) {
  return type == Type::f16 || type == Type::bf16 || type == Type::f32 || type == Type::c32 ||
         type == Type::c64;
}

/// `to` overlaps no operand.
void compute_values(const Form& form, Lane lane, const Operands& operands, Saturation saturation,
                    void* to);

/// Sets the lowest bit of each lane where the comparison holds.
Bits compare_values(const Form& form, AscendC::CMPMODE mode, const void* a, const void* b);

// For half, bfloat16_t and float. Rounding is to nearest even, and only half saturates.
const float* as_floats(Type type, const void* from, std::size_t count, Floats& room);
void round_floats(Type type, const float* from, std::size_t count, bool saturates, void* to);

}  // namespace tilecast_sim::reg
