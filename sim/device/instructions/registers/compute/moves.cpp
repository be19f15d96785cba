// Filling lanes, choosing between them and moving them, in registers and in masks.
#include <cstring>

#include "sim/device/instructions/registers/compute/operands.h"
#include "sim/device/instructions/registers/compute/values.h"

namespace tilecast_sim::reg {
namespace {

/// Interleaves two registers' worth of bytes, or undoes that.
void weave(std::uint32_t width, bool undoes, const void* a, const void* b, Elements& to) {
  if (!undoes) return zip(width, a, b, &to);
  Elements both;
  std::memcpy(&both, a, kBytes);
  std::memcpy(&both.bytes[kBytes], b, kBytes);
  unzip(width, &both, &to, &to.bytes[kBytes]);
}

std::array<Bits, 2> weave(std::uint32_t width, bool undoes, const Bits& a, const Bits& b) {
  if (!any(a | b)) return {};
  Elements spelled;
  Elements woven;
  spell_out(a, &spelled);
  spell_out(b, &spelled.bytes[kBytes]);
  weave(width, undoes, &spelled, &spelled.bytes[kBytes], woven);
  return {gather_bits(&woven), gather_bits(&woven.bytes[kBytes])};
}

/// What a register holds, without the cost of making one.
struct Content {
  const void* bytes;
  Bits undefined;
};

Content content_of(const Register& operand) { return {operand.bytes, operand.trail.undefined}; }

constexpr Elements kZeroElements = {};
constexpr Content kZeros = {&kZeroElements, kNoBits};

void assign(Register& dst, const Content& content, const Trail& trail) {
  std::memmove(dst.bytes, content.bytes, kBytes);
  dst.trail = trail;
  dst.trail.undefined = content.undefined;
}

void assign(Mask& dst, const Bits& bits, const Bits& undefined, Trail trail) {
  trail.undefined = undefined;
  dst.bits = bits;
  dst.trail = trail;
}

/// The results lie in `room`.
std::array<Content, 2> weave(std::uint32_t width, bool undoes, const Content& a, const Content& b,
                             Elements& room) {
  weave(width, undoes, a.bytes, b.bytes, room);
  const auto undefined = weave(width, undoes, a.undefined, b.undefined);
  return {{{&room, undefined[0]}, {&room.bytes[kBytes], undefined[1]}}};
}

/// The upper halves of the lanes when a register's integers are widened.
Content extension_of(const Form& wide, const Register& src, Elements& room) {
  if (wide.type == Type::u16 || wide.type == Type::u32 || wide.type == Type::u64) return kZeros;
  const std::uint32_t width = wide.element_bytes / 2;
  for (std::uint32_t i = 0; i < kBytes; ++i)
    room.bytes[i] = src.bytes[i | (width - 1)] < 128 ? 0 : 255;
  return {&room, whole_lanes(src.trail.undefined, width)};
}

Bits choose(const Bits& chosen, const Bits& a, const Bits& b) {
  return (a & chosen) | (b & ~chosen);
}

void copy_lane(std::uint32_t width, const Register& src, std::uint32_t from, Elements& values,
               Bits& undefined, std::uint32_t to) {
  for (std::uint32_t i = 0; i < width; ++i)
    values.bytes[to * width + i] = src.bytes[from * width + i];
  if (!any(src.trail.undefined)) return;
  for (std::uint32_t i = 0; i < width; ++i)
    set(undefined, to * width + i, test(src.trail.undefined, from * width + i));
}

Trail note_mask_call(const char* name, Site site, std::initializer_list<const Trail*> sources) {
  return derive(enter(name, site), {Work::mask, 1}, sources);
}

}  // namespace

void fill(Form form, Register* dst, const void* value, const Mask* mask, Site site) {
  const Trail trail =
      note_call(enter(form.name, site), form, Work::simple, mask, form.merges ? dst : nullptr);
  Elements room;
  write_lanes(form, dst, copies_of(form, value, room), mask, trail);
}

void move(Form form, Register* dst, const Register* src, const Mask* mask, Site site) {
  Trail trail =
      note_call(enter(form.name, site), form, Work::simple, mask, src, form.merges ? dst : nullptr);
  trail.undefined = undefined_in(form, src);
  Elements room;
  write_lanes(form, dst, elements_of(form, src, room), mask, trail);
}

void spread(Form form, bool takes_last, Register* dst, const Register* src, const Mask& mask,
            Site site) {
  Trail trail = note_call(enter(form.name, site), form, Work::simple, &mask, src,
                          form.merges ? dst : nullptr);
  const std::size_t lane = takes_last ? lane_count(form) - 1 : 0;
  const std::uint32_t width = lane_width(form);
  if (test(whole_lanes(undefined_in(form, src), width), lane * width)) trail.undefined = kAllBits;
  std::array<Elements, 2> room;
  const auto* elements = static_cast<const std::uint8_t*>(elements_of(form, src, room[0]));
  write_lanes(form, dst, copies_of(form, elements + lane * form.element_bytes, room[1]), &mask,
              trail);
}

void count_from(Form form, bool descends, Register* dst, const void* least, Site site) {
  Core& core = enter(form.name, site);
  const Trail trail = note_call(core, form, Work::simple, nullptr, nullptr);
  const std::uint32_t count = lane_count(form);
  const auto write_steps = [&]<class T>(T* steps) {
    for (std::uint32_t i = 0; i < count; ++i)
      steps[i] = static_cast<T>(descends ? count - 1 - i : i);
  };
  std::array<Elements, 3> room;
  if (is_floating(form.type)) {
    write_steps(room[1].as<float>());
    round_floats(form.type, room[1].as<float>(), count, false, &room[0]);
  } else {
    with_width(form.element_bytes, [&]<class T>(T) { write_steps(room[0].as<T>()); });
  }
  compute_values(form, Lane::add, {&room[0], copies_of(form, least, room[1]), &room[0]},
                 {core.registers.saturates_floats, false}, &room[2]);
  write_lanes(form, dst, &room[2], nullptr, trail);
}

void select(Form form, Register* dst, const Register* a, const Register* b, const Mask& mask,
            Site site) {
  const Trail trail = note_call(enter(form.name, site), form, Work::simple, &mask, a, b);
  const Bits chosen = selected_bytes(mask.bits, lane_width(form));
  const Bits unsure = selected_bytes(mask.trail.undefined, lane_width(form));
  for (std::uint32_t i = 0; i < form.registers; ++i) {
    const Bits undefined = choose(chosen, a[i].trail.undefined, b[i].trail.undefined) | unsure;
    blend(chosen, a[i].bytes, b[i].bytes, dst[i].bytes);
    dst[i].trail = trail;
    dst[i].trail.undefined = undefined;
  }
}

void interleave(Form form, bool undoes, Register* dst0, Register* dst1, const Register* a,
                const Register* b, Site site) {
  const Trail trail = note_call(enter(form.name, site), form, Work::shuffle, nullptr, a, b);
  for (std::uint32_t i = 0; i < form.registers; ++i) {
    Elements room;
    const auto woven = weave(lane_width(form), undoes, content_of(a[i]), content_of(b[i]), room);
    assign(dst0[i], woven[0], trail);
    assign(dst1[i], woven[1], trail);
  }
}

void pack(Form form, bool is_high, Register& dst, const Register* src, Site site) {
  const Trail trail = note_call(enter(form.name, site), form, Work::shuffle, nullptr, src);
  const Content wide = content_of(*src);
  if (form.registers == 2) return assign(dst, wide, trail);
  Elements room;
  assign(dst,
         weave(form.element_bytes / 2, true, is_high ? kZeros : wide, is_high ? wide : kZeros,
               room)[0],
         trail);
}

void unpack(Form form, bool is_high, Register* dst, const Register& src, Site site) {
  const Trail trail = derive(enter(form.name, site),
                             {Work::shuffle, form.element_bytes, form.registers}, {&src.trail});
  std::array<Elements, 2> room;
  const Content upper = extension_of(form, src, room[0]);
  if (form.registers == 1)
    return assign(
        *dst,
        weave(form.element_bytes / 2, false, content_of(src), upper, room[1])[is_high ? 1 : 0],
        trail);
  assign(dst[0], content_of(src), trail);
  assign(dst[1], upper, trail);
}

void squeeze(Form form, bool stores_count, Register& dst, const Register& src, const Mask& mask,
             Site site) {
  Core& core = enter(form.name, site);
  const Trail trail = note_call(core, form, Work::permute, &mask, &src);
  const std::uint32_t width = form.element_bytes;
  Elements values = {};
  Bits undefined = {};
  std::uint32_t count = 0;
  std::uint32_t sure = kBytes;  // An undefined bit of the mask may move all that follows it.
  for (std::uint32_t i = 0; i < lane_count(form); ++i) {
    if (test(mask.trail.undefined, i * width)) sure = std::min(sure, count * width);
    if (test(mask.bits, i * width)) copy_lane(width, src, i, values, undefined, count++);
  }
  assign(dst, {&values, undefined | ~first_bits(sure)}, trail);
  if (stores_count) note_squeezed(core, count * width);
}

void count_selected(Form form, Register& dst, const Mask& mask, Site site) {
  const Trail trail = note_call(enter(form.name, site), form, Work::permute, &mask, nullptr);
  const std::uint32_t width = form.element_bytes;
  Elements counts = {};
  std::uint8_t count = 0;
  for (std::uint32_t at = 0; at < kBytes; at += width) {
    counts.bytes[at] = count;
    count += test(mask.bits, at) ? 1 : 0;
  }
  const std::uint32_t first_unsure = find_bit(mask.trail.undefined & lane_starts(width), true, 0);
  assign(dst, {&counts, ~first_bits(first_unsure + width)}, trail);
}

void permute(Form form, Register& dst, const Register& src, const Register& indices, Site site) {
  const Trail trail =
      note_call(enter(form.name, site), form, Work::permute, nullptr, &src, &indices);
  const std::uint32_t width = form.element_bytes;
  Elements values;
  Bits undefined = {};
  // Indices wrap around, so only their lowest bytes count.
  for (std::uint32_t i = 0; i < lane_count(form); ++i)
    copy_lane(width, src, indices.bytes[std::size_t{i} * width] & (lane_count(form) - 1), values,
              undefined, i);
  assign(dst, {&values, undefined | selected_bytes(indices.trail.undefined, width)}, trail);
}

void combine_masks(const char* name, Lane lane, Mask& dst, const Mask& a, const Mask& b,
                   const Mask& mask, Site site) {
  const Trail trail = note_mask_call(name, site, {&a.trail, &b.trail, &mask.trail});
  const auto is_surely = [](const Mask& operand, bool value) {
    return (value ? operand.bits : ~operand.bits) & ~operand.trail.undefined;
  };
  Bits bits = ~a.bits;
  Bits undefined = a.trail.undefined | b.trail.undefined;
  if (lane == Lane::bit_xor) {
    bits = choose(a.bits, ~b.bits, b.bits);
    if (&a == &b) undefined = kNoBits;
  } else if (lane != Lane::bit_not) {
    const bool is_or = lane == Lane::bit_or;
    bits = is_or ? a.bits | b.bits : a.bits & b.bits;
    undefined = undefined & ~is_surely(a, is_or) & ~is_surely(b, is_or);
  }
  undefined = (undefined & mask.bits) | (mask.trail.undefined & (bits | undefined));
  assign(dst, bits & mask.bits, undefined, trail);
}

void select_masks(Mask& dst, const Mask& a, const Mask& b, const Mask& mask, Site site) {
  const Trail trail = note_mask_call("Select", site, {&a.trail, &b.trail, &mask.trail});
  assign(dst, choose(mask.bits, a.bits, b.bits),
         choose(mask.bits, a.trail.undefined, b.trail.undefined) | mask.trail.undefined, trail);
}

void interleave_masks(std::uint32_t width, bool undoes, Mask& dst0, Mask& dst1, const Mask& a,
                      const Mask& b, Site site) {
  const Trail trail =
      note_mask_call(undoes ? "DeInterleave" : "Interleave", site, {&a.trail, &b.trail});
  const auto bits = weave(width, undoes, a.bits, b.bits);
  const auto undefined = weave(width, undoes, a.trail.undefined, b.trail.undefined);
  assign(dst0, bits[0], undefined[0], trail);
  assign(dst1, bits[1], undefined[1], trail);
}

void pack_mask(bool is_high, Mask& dst, const Mask& src, Site site) {
  const auto packed = [&](const Bits& bits) {
    return weave(1, true, is_high ? kNoBits : bits, is_high ? bits : kNoBits)[0];
  };
  assign(dst, packed(src.bits), packed(src.trail.undefined),
         note_mask_call("Pack", site, {&src.trail}));
}

void unpack_mask(bool is_high, Mask& dst, const Mask& src, Site site) {
  const auto unpacked = [&](const Bits& bits) {
    return weave(1, false, bits, kNoBits)[is_high ? 1 : 0];
  };
  assign(dst, unpacked(src.bits), unpacked(src.trail.undefined),
         note_mask_call("UnPack", site, {&src.trail}));
}

void mask_from_bits(std::uint32_t width, std::uint32_t part, Mask& dst, const Register& src,
                    Site site) {
  const Trail trail =
      derive(enter("MaskGenWithRegTensor", site), {Work::shuffle, width}, {&src.trail});
  Bits bits = {};
  Bits undefined = {};
  for (std::uint32_t i = 0; i < kBytes; ++i) {
    const std::uint32_t from = (part * kBytes + i) / width;
    set(bits, i, (src.bytes[from / 8] >> from % 8 & 1) != 0);
    set(undefined, i, test(src.trail.undefined, from / 8));
  }
  assign(dst, bits, undefined, trail);
}

}  // namespace tilecast_sim::reg
