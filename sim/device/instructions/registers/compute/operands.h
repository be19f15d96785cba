// Reading the operands of a computing call and writing its result, with what is undefined in them.
#pragma once

#include "sim/device/instructions/registers/compute/elements.h"
#include "sim/device/instructions/registers/operation.h"

namespace tilecast_sim::reg {

/// In element order. Two registers are joined in `room`.
inline const void* elements_of(const Form& form, const Register* operand, Elements& room) {
  if (form.registers == 1) return operand->bytes;
  zip(lane_width(form), operand[0].bytes, operand[1].bytes, &room);
  return &room;
}

/// As many copies of a scalar as the form has lanes.
inline const void* copies_of(const Form& form, const void* value, Elements& room) {
  for (std::size_t i = 0; i < form.registers; ++i)
    repeat(form.element_bytes, value, &room.bytes[i * kBytes]);
  return &room;
}

/// `operand` may be null.
inline Bits undefined_in(const Form& form, const Register* operand) {
  if (operand == nullptr) return kNoBits;
  return operand[0].trail.undefined | operand[form.registers - 1].trail.undefined;
}

/// Notes a call that reads these operands, any of which may be null.
Trail note_call(Core& core, const Form& form, Work work, const Mask* mask, const Register* a,
                const Register* b = nullptr, const Register* old = nullptr,
                std::uint32_t passes = 1);

/// Writes the selected lanes, or all without a mask. `trail` says which of `elements` are
/// undefined.
void write_lanes(const Form& form, Register* dst, const void* elements, const Mask* mask,
                 const Trail& trail);

}  // namespace tilecast_sim::reg
