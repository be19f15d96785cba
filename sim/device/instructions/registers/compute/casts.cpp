// Conversions between the types of registers.
#include <cmath>
#include <span>

#include "sim/device/instructions/registers/compute/operands.h"
#include "sim/device/instructions/registers/compute/values.h"
#include "sim/device/instructions/vector/conversions.h"
#include "sim/device/instructions/vector/elements.h"

namespace tilecast_sim::reg {
namespace {

bool has_four_bits(Type type) {
  return type == Type::i4 || type == Type::f4_e2m1 || type == Type::f4_e1m2;
}

/// A lane holds one element of each side, or one pair if a side has 4 bits.
struct CastLanes {
  explicit CastLanes(const CastForm& form)
      : elements(has_four_bits(form.to) || has_four_bits(form.from) ? 2 : 1),
        to_bytes(has_four_bits(form.from) ? 4 : form.to_bytes),
        from_bytes(has_four_bits(form.to) ? 4 : form.from_bytes),
        width(form.has_two_registers ? 4 : std::max(to_bytes, from_bytes)),
        to_offset(to_bytes < width ? form.slot * to_bytes : 0),
        from_offset(from_bytes < width ? form.slot * from_bytes : 0) {}

  std::uint32_t elements;
  std::uint32_t to_bytes;
  std::uint32_t from_bytes;
  std::uint32_t width;
  std::uint32_t to_offset;
  std::uint32_t from_offset;
};

/// The bytes of one slot in each lane.
Bits slot_bytes(std::uint32_t width, std::uint32_t bytes, std::uint32_t offset) {
  Bits slots = lane_starts(width);
  for (std::uint64_t& word : slots.words) word *= ((1ULL << std::min(bytes, width)) - 1) << offset;
  return slots;
}

/// The mask is read where the source's elements lie. Gives whole lanes.
Bits lanes_by_source(const Bits& mask, const CastLanes& lanes) {
  return whole_lanes(mask & slot_bytes(lanes.width, 1, lanes.from_offset), lanes.width);
}

bool cast_saturates(const CastForm& form, const Registers& registers) {
  if (!registers.overrides_cast_traits) return form.saturates;
  return lanewise::is_integer(form.to) ? registers.saturates_casts : registers.saturates_floats;
}

Work work_of(const CastForm& form) {
  const bool is_between_floats = is_floating(form.to) && is_floating(form.from);
  return is_between_floats && form.to_bytes != form.from_bytes ? Work::cast_float : Work::cast;
}

Form source_form(const CastForm& form) {
  const bool is_two = form.has_two_registers && form.from_bytes == 8;
  return {"Cast", form.from, form.from_bytes, static_cast<std::uint8_t>(is_two ? 2 : 1)};
}

Form result_form(const CastForm& form) {
  const bool is_two = form.has_two_registers && form.to_bytes == 8;
  return {"Cast", form.to, form.to_bytes, static_cast<std::uint8_t>(is_two ? 2 : 1), form.merges};
}

/// The elements that the cast reads, together.
const void* cast_source(const CastForm& form, const CastLanes& lanes, const Register* src,
                        Elements& room) {
  if (lanes.from_bytes >= lanes.width) return elements_of(source_form(form), src, room);
  take_slot(lanes.width, lanes.from_bytes, lanes.from_offset, src->bytes, &room);
  return &room;
}

/// Puts the results in their slots. `trail` has the undefined bytes of the source.
void write_cast(const CastForm& form, const CastLanes& lanes, Register* dst, Elements& results,
                const Mask& mask, Trail trail) {
  const Bits read = slot_bytes(lanes.width, lanes.from_bytes, lanes.from_offset);
  const Bits written = slot_bytes(lanes.width, lanes.to_bytes, lanes.to_offset);
  const Bits selected = lanes_by_source(mask.bits, lanes);
  trail.undefined = ((whole_lanes(trail.undefined & read, lanes.width) & selected) |
                     lanes_by_source(mask.trail.undefined, lanes)) &
                    written;
  const Form result = result_form(form);
  if (result.registers == 2) return write_lanes(result, dst, &results, &mask, trail);
  Elements placed;
  Elements& values = lanes.to_bytes < lanes.width ? placed : results;
  if (&values == &placed)
    fill_slot(lanes.width, lanes.to_bytes, lanes.to_offset, &results, &placed);
  if (!all(selected)) blend(selected, &values, nullptr, &values);
  // Merging is a move after the cast, and that reads the mask at the result's width.
  write_lanes(result, dst, &values, form.merges ? &mask : nullptr, trail);
}

void convert_lanes(const Core& core, const CastForm& form, const CastLanes& lanes, const void* from,
                   Elements& to) {
  lanewise::convert({form.from, form.to, form.rounding, cast_saturates(form, core.registers)}, from,
                    &to, std::size_t{kBytes} / lanes.width * lanes.elements);
  if (form.from != Type::i16 || form.to != Type::u32) return;
  // This cast always saturates.
  for (std::int32_t& value : std::span(to.as<std::int32_t>(), kBytes / 4))
    value = std::max(value, 0);
}

constexpr Form kFloatLanes = {"", Type::f32, 4, 1};

}  // namespace

void cast(CastForm form, Register* dst, const Register* src, const Mask& mask, Site site) {
  Core& core = enter("Cast", site);
  const CastLanes lanes(form);
  const Form source = source_form(form);
  const Op op = {work_of(form), std::max(form.to_bytes, form.from_bytes),
                 form.has_two_registers ? 2U : 1U};
  Trail trail = derive(core, op,
                       {&src->trail, form.merges ? &dst->trail : nullptr, &mask.trail,
                        source.registers == 2 ? &src[1].trail : nullptr});
  trail.undefined = undefined_in(source, src);
  std::array<Elements, 2> room;
  convert_lanes(core, form, lanes, cast_source(form, lanes, src, room[0]), room[1]);
  write_cast(form, lanes, dst, room[1], mask, trail);
}

void scale_and_cast(CastForm form, Register& dst, const Register& src, float scale,
                    const Mask& mask, Site site) {
  Core& core = enter("MulsCast", site);
  Trail trail = note_call(core, kFloatLanes, Work::multiply, &mask, &src);
  trail.undefined = src.trail.undefined;
  const CastLanes lanes(form);
  std::array<Elements, 2> room;
  compute_values(kFloatLanes, Lane::multiply,
                 {src.bytes, copies_of(kFloatLanes, &scale, room[0]), src.bytes}, {}, &room[1]);
  convert_lanes(core, form, lanes, &room[1], room[0]);
  write_cast(form, lanes, &dst, room[0], mask, trail);
}

void exp_of_difference(CastForm form, Register& dst, const Register& a, const Register& b,
                       const Mask& mask, Site site) {
  Trail trail = note_call(enter("ExpSub", site), kFloatLanes, Work::divide, &mask, &a, &b);
  trail.undefined = a.trail.undefined | b.trail.undefined;
  const CastLanes lanes(form);
  std::array<Elements, 2> room;
  std::array<Floats, 2> widened;
  const std::size_t count = lane_count(kFloatLanes);
  const float* x = as_floats(form.from, cast_source(form, lanes, &a, room[0]), count, widened[0]);
  const float* y = as_floats(form.from, cast_source(form, lanes, &b, room[1]), count, widened[1]);
  Elements differences;
  compute_values(kFloatLanes, Lane::subtract, {x, y, x}, {}, &differences);
  compute_values(kFloatLanes, Lane::exp, {&differences, &differences, &differences}, {}, &room[0]);
  write_cast(form, lanes, &dst, room[0], mask, trail);
}

void round_to_whole(Form form, AscendC::RoundMode mode, Register& dst, const Register& src,
                    const Mask& mask, Site site) {
  Core& core = enter(form.name, site);
  Trail trail = note_call(core, form, Work::cast, &mask, &src);
  trail.undefined = whole_lanes(src.trail.undefined, form.element_bytes);
  const std::size_t count = lane_count(form);
  Floats room;
  Floats whole;
  const float* values = as_floats(form.type, src.bytes, count, room);
  lanewise::convert({Type::f32, Type::f32, mode}, values, whole.data(), count);
  for (std::size_t i = 0; i < count; ++i) whole[i] = std::copysign(whole[i], values[i]);
  Elements results;
  round_floats(form.type, whole.data(), count, core.registers.saturates_floats, &results);
  write_lanes(form, &dst, &results, &mask, trail);
}

}  // namespace tilecast_sim::reg
