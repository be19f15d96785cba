// A register's elements as a plain array, and the loops that move them.
#pragma once

#include <array>
#include <cstdint>

#include "sim/device/instructions/registers/bits.h"
#include "tilecast_sim/a5/reg/compute.h"

namespace tilecast_sim::reg {

/// Room for the elements of two registers, side by side.
struct Elements {
  template <class T>
  T* as() {
    return reinterpret_cast<T*>(bytes.data());
  }

  alignas(32) std::array<std::uint8_t, std::size_t{2} * kBytes> bytes;
};

/// The bytes that a lane has in one register, which is also how a mask is read.
constexpr std::uint32_t lane_width(const Form& form) { return form.element_bytes / form.registers; }
constexpr std::uint32_t lane_count(const Form& form) { return kBytes / lane_width(form); }

/// Lanes of `width` bytes from two registers' worth in turns, and the reverse. No overlap.
void zip(std::uint32_t width, const void* even, const void* odd, void* to);
void unzip(std::uint32_t width, const void* from, void* even, void* odd);

/// One register's worth of copies of a value.
void repeat(std::uint32_t width, const void* value, void* to);

/// Takes the chosen bytes from `a`, and the others from `b`, or zero if that is null.
void blend(const Bits& chosen, const void* a, const void* b, void* to);

/// One byte for each bit, 0 or 255, and the reverse. Bits can then move as a register's bytes do.
void spell_out(const Bits& bits, void* to);
Bits gather_bits(const void* from);

/// The narrow elements at `offset` in each lane of `width` bytes, and the reverse, with zero
/// between.
void take_slot(std::uint32_t width, std::uint32_t narrow, std::uint32_t offset, const void* from,
               void* to);
void fill_slot(std::uint32_t width, std::uint32_t narrow, std::uint32_t offset, const void* from,
               void* to);

/// Calls `visit` with a zero of the unsigned type that has `width` bytes.
template <class Visit>
void with_width(std::uint32_t width, const Visit& visit) {
  if (width == 1) return visit(std::uint8_t{});
  if (width == 2) return visit(std::uint16_t{});
  width == 4 ? visit(std::uint32_t{}) : visit(std::uint64_t{});
}

/// The same for an integer type.
template <class Visit>
void with_integer(Type type, std::uint32_t width, const Visit& visit) {
  const bool is_signed =
      type == Type::i8 || type == Type::i16 || type == Type::i32 || type == Type::i64;
  with_width(width,
             [&]<class T>(T zero) { is_signed ? visit(std::make_signed_t<T>{}) : visit(zero); });
}

}  // namespace tilecast_sim::reg
