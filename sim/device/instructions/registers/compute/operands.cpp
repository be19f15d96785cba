#include "sim/device/instructions/registers/compute/operands.h"

namespace tilecast_sim::reg {

Trail note_call(Core& core, const Form& form, Work work, const Mask* mask, const Register* a,
                const Register* b, const Register* old, std::uint32_t passes) {
  const auto trail_of = [](const Register* operand, int i) {
    return operand == nullptr ? nullptr : &operand[i].trail;
  };
  const Op op = {work, form.element_bytes, form.registers, passes};
  const Trail* of_mask = mask == nullptr ? nullptr : &mask->trail;
  if (form.registers == 1)
    return derive(core, op, {trail_of(a, 0), trail_of(b, 0), trail_of(old, 0), of_mask});
  return derive(core, op,
                {trail_of(a, 0), trail_of(b, 0), trail_of(old, 0), of_mask, trail_of(a, 1),
                 trail_of(b, 1), trail_of(old, 1)});
}

void write_lanes(const Form& form, Register* dst, const void* elements, const Mask* mask,
                 const Trail& trail) {
  const std::uint32_t width = lane_width(form);
  const Bits selected = mask == nullptr ? kAllBits : selected_bytes(mask->bits, width);
  const Bits unsure = mask == nullptr ? kNoBits : selected_bytes(mask->trail.undefined, width);
  const auto write = [&](Register& to, const void* from) {
    const Bits kept = form.merges ? to.trail.undefined & ~selected : kNoBits;
    const Bits undefined = (trail.undefined & selected) | unsure | kept;
    blend(selected, from, form.merges ? to.bytes : nullptr, to.bytes);
    to.trail = trail;
    to.trail.undefined = undefined;
  };
  if (form.registers == 1) return write(*dst, elements);
  Elements parts;
  unzip(width, elements, &parts, &parts.bytes[kBytes]);
  write(dst[0], &parts);
  write(dst[1], &parts.bytes[kBytes]);
}

}  // namespace tilecast_sim::reg
