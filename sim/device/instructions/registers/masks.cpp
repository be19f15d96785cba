// Masks from a pattern or a count, barriers, and the special register AR.
#include "sim/device/instructions/registers/vector_function.h"
#include "tilecast_sim/a5/reg/core.h"
#include "tilecast_sim/a5/reg/memory.h"

namespace tilecast_sim::reg {
namespace {

using AscendC::Reg::MaskPattern;
using AscendC::Reg::MemType;

Bits first_lanes(std::uint32_t count, std::uint32_t width) {
  return first_bits(count * width) & lane_starts(width);
}

Bits every(std::uint32_t step, std::uint32_t width) {
  Bits bits = kNoBits;
  for (std::uint32_t byte = 0; byte < kBytes; byte += step * width) set(bits, byte);
  return bits;
}

Bits pattern_bits(MaskPattern pattern, std::uint32_t width) {
  constexpr std::array<std::uint32_t, 10> kCounts = {kBytes, 1, 2, 3, 4, 8, 16, 32, 64, 128};
  const std::uint32_t lanes = kBytes / width;
  switch (pattern) {
    case MaskPattern::M3:
      return every(3, width);
    case MaskPattern::M4:
      return every(4, width);
    case MaskPattern::H:
      return first_lanes(lanes / 2, width);
    case MaskPattern::Q:
      return first_lanes(lanes / 4, width);
    case MaskPattern::ALLF:
      return kNoBits;
    default:
      return first_lanes(kCounts[static_cast<std::size_t>(pattern)], width);
  }
}

Mask mask_of(VectorFunction& function, const Bits& bits, std::uint32_t width) {
  if (!test(bits, kBytes - width)) function.note_partial_use(!any(bits));
  Mask mask;
  mask.bits = bits;
  mask.trail = function.derive({Work::mask, width}, {});
  return mask;
}

unsigned kinds_of(MemType type) {
  if (type == MemType::VEC_ALL) return 1U << Ordering::kVectorStore | 1U << Ordering::kVectorLoad;
  if (type == MemType::SCALAR_ALL)
    return 1U << Ordering::kScalarStore | 1U << Ordering::kScalarLoad;
  return 1U << static_cast<unsigned>(type);
}

}  // namespace

Mask create_mask(uint32_t width, int pattern, Site site) {
  return mask_of(VectorFunction::of({"CreateMask", site}),
                 pattern_bits(static_cast<MaskPattern>(pattern), width), width);
}

Mask update_mask(uint32_t width, uint32_t& count, Site site) {
  VectorFunction& function = VectorFunction::of({"UpdateMask", site});
  const std::uint32_t taken = std::min(count, kBytes >> std::countr_zero(width));
  count -= taken;
  return mask_of(function, first_lanes(taken, width), width);
}

Mask move_mask(uint32_t width, Site site) {
  VectorFunction& function = VectorFunction::of({"MoveMask", site});
  const Registers& registers = function.core().registers;
  Bits bits = kNoBits;
  for (std::uint32_t byte = 0; byte < kBytes; ++byte) {
    const std::uint32_t lane = byte / width;
    set(bits, byte,
        registers.counter_mode ? lane < registers.mask[0]
                               : (registers.mask[lane / 64] >> (lane % 64) & 1) != 0);
  }
  return mask_of(function, bits, width);
}

void order_memory(MemType from, MemType to, Site site) {
  VectorFunction::of({"LocalMemBar", site}).barrier(kinds_of(from), kinds_of(to));
}

void clear_append_offset(Site site) { Core::enter(site).registers.append_offset = 0; }
int64_t append_offset(Site site) { return Core::enter(site).registers.append_offset; }

}  // namespace tilecast_sim::reg
