// Arithmetic, bit operations and comparisons on registers.
#include <cmath>
#include <cstring>
#include <functional>

#include "sim/device/instructions/registers/compute/operands.h"
#include "sim/device/instructions/registers/compute/values.h"
#include "sim/device/instructions/vector/elements.h"

namespace tilecast_sim::reg {
namespace {

bool reads_old_result(Lane lane) {
  return lane == Lane::add_product || lane == Lane::scale_and_add;
}

Work work_of(const Form& form, Lane lane) {
  const bool is_float = is_floating(form.type);
  switch (lane) {
    case Lane::add:
    case Lane::subtract:
    case Lane::distance:
      return is_float ? Work::add : Work::integer;
    case Lane::multiply:
    case Lane::leaky_relu:
    case Lane::add_product:
    case Lane::scale_and_add:
      return is_float ? Work::multiply : Work::integer;
    case Lane::absolute:
    case Lane::negate:
      return is_float ? Work::simple : Work::integer;
    case Lane::divide:
      return is_float ? Work::divide : Work::emulated;
    default:
      return lane >= Lane::exp && lane <= Lane::sqrt ? Work::divide : Work::simple;
  }
}

/// The precise modes are routines around the instruction. Their lengths are estimates.
std::uint32_t passes_of(const Form& form) {
  return 1 + (form.keeps_subnormals ? 2 : 0) + (form.is_compensated ? 2 : 0);
}

/// The defined bytes that decide the result of And or Or by themselves.
Bits deciding_bytes(const Form& form, Lane lane, const Register* operand) {
  Bits deciding = ~undefined_in(form, operand);
  const std::uint8_t value = lane == Lane::bit_and ? 0 : 255;
  for (std::uint32_t i = 0; i < kBytes; ++i) {
    if (operand[0].bytes[i] != value || operand[form.registers - 1].bytes[i] != value)
      set(deciding, i, false);
  }
  return deciding;
}

Bits undefined_results(const Form& form, Lane lane, const Register* a, const Register* b,
                       const Register* old) {
  const Bits read = undefined_in(form, a) | undefined_in(form, b) | undefined_in(form, old);
  if (!any(read)) return kNoBits;
  // These are ways to clear a register.
  if (a == b && (lane == Lane::bit_xor || (lane == Lane::subtract && !is_floating(form.type))))
    return kNoBits;
  if (lane == Lane::bit_and || lane == Lane::bit_or)
    return read & ~deciding_bytes(form, lane, a) & ~deciding_bytes(form, lane, b);
  return lane >= Lane::bit_and ? read : whole_lanes(read, lane_width(form));
}

/// Kernels pack and unpack with shifts, so bytes that are shifted out must not count.
Bits undefined_after_shift(const Form& form, Lane lane, const Register& a, std::uint32_t places) {
  const std::uint32_t width = form.element_bytes;
  Elements bytes;
  Elements counts;
  Elements shifted;
  const std::uint64_t count = places;
  spell_out(a.trail.undefined, &bytes);
  repeat(width, &count, &counts);
  compute_values(form, lane, {&bytes, &counts, &bytes}, {}, &shifted);
  for (std::uint32_t i = 0; i < kBytes; ++i) shifted.bytes[i] = shifted.bytes[i] != 0 ? 1 : 0;
  return gather_bits(&shifted);
}

template <class Each>
void on_floats(Register& dst, const void* a, const void* b, Each each) {
  constexpr std::size_t kLanes = kBytes / sizeof(float);
  std::array<float, kLanes> result;
  for (std::size_t i = 0; i < kLanes; ++i)
    result[i] = each(static_cast<const float*>(a)[i], static_cast<const float*>(b)[i]);
  std::memcpy(dst.bytes, result.data(), kBytes);
}

/// Most calls add or multiply whole registers of defined floats, which needs no masks and no modes.
bool compute_plainly(const Form& form, Lane lane, Register& dst, const Register& a,
                     const Register* b, const void* scalar, const Mask& mask, Site site) {
  const bool is_simple = lane == Lane::add || lane == Lane::subtract || lane == Lane::multiply;
  if (!is_simple || form.type != Type::f32 || form.merges) return false;
  const Trail& second = b != nullptr ? b->trail : a.trail;
  if (any(a.trail.undefined | second.undefined | mask.trail.undefined |
          (lane_starts(sizeof(float)) & ~mask.bits)))
    return false;
  const Trail trail = derive(enter(form.name, site), {work_of(form, lane), sizeof(float)},
                             {&a.trail, b != nullptr ? &second : nullptr, &mask.trail});
  Elements room;
  const void* right = b != nullptr ? b->bytes : copies_of(form, scalar, room);
  if (lane == Lane::add) on_floats(dst, a.bytes, right, std::plus());
  if (lane == Lane::subtract) on_floats(dst, a.bytes, right, std::minus());
  if (lane == Lane::multiply) on_floats(dst, a.bytes, right, std::multiplies());
  dst.trail = trail;
  return true;
}

/// The second operand is `b`, or else `scalar`, or else there is none.
void compute_lanes(const Form& form, Lane lane, Register* dst, const Register* a, const Register* b,
                   const void* scalar, const Mask& mask, Site site) {
  if (compute_plainly(form, lane, *dst, *a, b, scalar, mask, site)) return;
  Core& core = enter(form.name, site);
  const Register* old = reads_old_result(lane) ? dst : nullptr;
  Trail trail = note_call(core, form, work_of(form, lane), &mask, a, b, form.merges ? dst : old,
                          passes_of(form));
  trail.undefined = undefined_results(form, lane, a, b, old);
  const bool shifts = lane == Lane::shift_left || lane == Lane::shift_right;
  if (shifts && scalar != nullptr && form.registers == 1 && any(trail.undefined))
    trail.undefined =
        undefined_after_shift(form, lane, *a, *static_cast<const std::uint8_t*>(scalar));

  std::array<Elements, 4> room;
  const void* first = elements_of(form, a, room[0]);
  Operands operands = {first, first, first};
  if (b != nullptr) operands.b = elements_of(form, b, room[1]);
  if (scalar != nullptr) operands.b = copies_of(form, scalar, room[1]);
  if (old != nullptr) operands.old = elements_of(form, old, room[2]);
  compute_values(form, lane, operands,
                 {core.registers.saturates_floats, core.registers.saturates_integers}, &room[3]);
  write_lanes(form, dst, &room[3], &mask, trail);
}

/// `trail` has the undefined bytes of the operands.
void write_flags(Mask& dst, const Bits& flags, std::uint32_t width, const Mask& mask, Trail trail) {
  const Bits selected = mask.bits & lane_starts(width);
  trail.undefined = (whole_lanes(trail.undefined, width) & selected) |
                    (mask.trail.undefined & lane_starts(width));
  dst.bits = flags & selected;
  dst.trail = trail;
}

/// The second operand is `b`, or else `scalar`.
void compare_with(const Form& form, AscendC::CMPMODE mode, Mask& dst, const Register* a,
                  const Register* b, const void* scalar, const Mask& mask, Site site) {
  Trail trail = note_call(enter(form.name, site), form, Work::simple, &mask, a, b);
  trail.undefined = undefined_in(form, a) | undefined_in(form, b);
  std::array<Elements, 2> room;
  const void* second =
      b != nullptr ? elements_of(form, b, room[1]) : copies_of(form, scalar, room[1]);
  write_flags(dst, compare_values(form, mode, elements_of(form, a, room[0]), second),
              lane_width(form), mask, trail);
}

const std::uint32_t* words_of(const Register& operand) {
  return reinterpret_cast<const std::uint32_t*>(operand.bytes);
}

}  // namespace

void compute(Form form, Lane lane, Register* dst, const Register* a, const Register* b,
             const Mask& mask, Site site) {
  compute_lanes(form, lane, dst, a, b, nullptr, mask, site);
}

void compute_with_scalar(Form form, Lane lane, Register* dst, const Register* a, const void* b,
                         const Mask& mask, Site site) {
  compute_lanes(form, lane, dst, a, nullptr, b, mask, site);
}

void compare(Form form, AscendC::CMPMODE mode, Mask& dst, const Register* a, const Register* b,
             const Mask& mask, Site site) {
  compare_with(form, mode, dst, a, b, nullptr, mask, site);
}

void compare_with_scalar(Form form, AscendC::CMPMODE mode, Mask& dst, const Register* a,
                         const void* b, const Mask& mask, Site site) {
  compare_with(form, mode, dst, a, nullptr, b, mask, site);
}

void complex_magnitude(Form form, Register& dst, const Register* src, const Mask& mask, Site site) {
  Core& core = enter(form.name, site);
  Trail trail = note_call(core, form, Work::divide, &mask, src, nullptr, nullptr, 2);
  const Type part = lanewise::part_of(form.type);
  const std::uint32_t width = lane_width(form);
  const std::uint32_t part_bytes = form.element_bytes / 2;
  const Bits undefined = whole_lanes(undefined_in(form, src), width);
  Elements joined;
  Floats room;
  const float* parts =
      as_floats(part, elements_of(form, src, joined), std::size_t{2} * lane_count(form), room);
  // The results of one register lie together in the low half.
  Floats sizes = {};
  for (std::size_t i = 0; i < lane_count(form); ++i) {
    const bool is_selected = test(mask.bits, i * width);
    if (is_selected) sizes[i] = std::hypot(parts[2 * i], parts[2 * i + 1]);
    set(trail.undefined, i * part_bytes,
        (is_selected && test(undefined, i * width)) || test(mask.trail.undefined, i * width));
  }
  trail.undefined = selected_bytes(trail.undefined, part_bytes);
  round_floats(part, sizes.data(), kBytes / part_bytes, core.registers.saturates_floats, dst.bytes);
  dst.trail = trail;
}

void multiply_long(Form form, Register& low, Register& high, const Register& a, const Register& b,
                   const Mask& mask, Site site) {
  Trail trail = note_call(enter(form.name, site), form, Work::integer, &mask, &a, &b);
  trail.undefined = whole_lanes(a.trail.undefined | b.trail.undefined, 4);
  Elements products;
  for (std::uint32_t i = 0; i < lane_count(form); ++i) {
    const std::uint32_t x = words_of(a)[i];
    const std::uint32_t y = words_of(b)[i];
    products.as<std::uint64_t>()[i] =
        form.type == Type::u32
            ? std::uint64_t{x} * y
            : static_cast<std::uint64_t>(std::int64_t{static_cast<std::int32_t>(x)} *
                                         static_cast<std::int32_t>(y));
  }
  Elements parts;
  unzip(4, &products, &parts, &parts.bytes[kBytes]);
  write_lanes(form, &low, &parts, &mask, trail);
  write_lanes(form, &high, &parts.bytes[kBytes], &mask, trail);
}

void add_with_carry(Form form, bool subtracts, Mask& carry, Register& dst, const Register& a,
                    const Register& b, const Mask* carry_in, const Mask& mask, Site site) {
  const Trail* carried = carry_in == nullptr ? nullptr : &carry_in->trail;
  Trail trail = derive(enter(form.name, site), {Work::integer, 4},
                       {&a.trail, &b.trail, carried, &mask.trail});
  trail.undefined = whole_lanes(a.trail.undefined | b.trail.undefined, 4);
  if (carried != nullptr) trail.undefined = trail.undefined | selected_bytes(carried->undefined, 4);
  Elements sums;
  Bits carries = {};
  for (std::uint32_t i = 0; i < lane_count(form); ++i) {
    // A subtraction adds the complement, so its carry means that nothing was borrowed.
    const bool adds_one = carry_in == nullptr ? subtracts : test(carry_in->bits, 4 * i);
    const std::uint32_t addend = subtracts ? ~words_of(b)[i] : words_of(b)[i];
    const std::uint64_t sum = std::uint64_t{words_of(a)[i]} + addend + (adds_one ? 1 : 0);
    sums.as<std::uint32_t>()[i] = static_cast<std::uint32_t>(sum);
    set(carries, 4 * i, sum >> 32 != 0);
  }
  write_lanes(form, &dst, &sums, &mask, trail);
  write_flags(carry, carries, 4, mask, trail);
}

}  // namespace tilecast_sim::reg
