// Loads of registers and masks from UB.
#include "sim/device/instructions/registers/layouts.h"
#include "sim/device/instructions/registers/vector_function.h"
#include "tilecast_sim/a5/reg/memory.h"

namespace tilecast_sim::reg {
namespace {

using AscendC::Reg::LoadDist;
using AscendC::Reg::MaskDist;

struct LoadMode {
  std::uint32_t bytes;
  Layout layout;  ///< Null for a plain copy.
};

LoadMode load_mode(LoadDist dist) {
  using enum LoadDist;
  // clang-format off
  switch (dist) {
    case DIST_BRC_B8: return {1, pick<uint8_t, uint8_t, 256, 0>};
    case DIST_BRC_B16: return {2, pick<uint16_t, uint16_t, 128, 0>};
    case DIST_BRC_B32: return {4, pick<uint32_t, uint32_t, 64, 0>};
    case DIST_BLK: return {32, pick<uint64_t, uint64_t, 32, 1, 1, 4>};
    case DIST_E2B_B16: return {16, pick<uint16_t, uint16_t, 128, 1, 16>};
    case DIST_E2B_B32: return {32, pick<uint32_t, uint32_t, 64, 1, 8>};
    case DIST_US_B8: return {128, pick<uint8_t, uint8_t, 256, 1, 2>};
    case DIST_US_B16: return {128, pick<uint16_t, uint16_t, 128, 1, 2>};
    case DIST_DS_B8: return {512, pick<uint8_t, uint16_t, 256>};
    case DIST_DS_B16: return {512, pick<uint16_t, uint32_t, 128>};
    case DIST_UNPACK_B8: return {128, pick<uint16_t, uint8_t, 128>};
    case DIST_UNPACK_B16: return {128, pick<uint32_t, uint16_t, 64>};
    case DIST_UNPACK_B32: return {128, pick<uint64_t, uint32_t, 32>};
    case DIST_UNPACK4_B8: return {64, pick<uint32_t, uint8_t, 64>};
    case DIST_DINTLV_B8: return {512, deinterleave<uint8_t>};
    case DIST_DINTLV_B16: return {512, deinterleave<uint16_t>};
    case DIST_DINTLV_B32: return {512, deinterleave<uint32_t>};
    default: return {kBytes, nullptr};
  }
  // clang-format on
}

LoadMode load_mode(LoadDist dist, std::uint32_t width, std::uint32_t registers) {
  if (registers == 1) return load_mode(dist);
  return load_mode(width == 8 ? LoadDist::DIST_DINTLV_B32 : LoadDist::DIST_DINTLV_B16);
}

void load_registers(VectorFunction& function, const Call& call, std::uint32_t address,
                    const LoadMode& mode, std::uint32_t width, Register& first, Register* second) {
  const bool is_wide = mode.bytes > kBytes;
  Trail trail = function.begin_load({is_wide ? Work::load_wide : Work::load, width});
  if (mode.layout == nullptr) {
    trail.undefined = function.read(call, address, kBytes, first.bytes, trail, &first);
    first.trail = trail;
    return;
  }
  Image from;
  ImageBits undefined = {};
  undefined[0] =
      function.read(call, address, std::min(mode.bytes, kBytes), from.data(), trail, &first);
  if (is_wide) {
    undefined[1] = function.read(call, address + kBytes, kBytes, from.data() + kBytes, trail,
                                 &first, Part::second_half);
  }
  if (any(undefined[0] | undefined[1])) undefined = moved(mode.layout, undefined);
  if (second == nullptr) {
    mode.layout(from.data(), first.bytes);
  } else {
    Image to;
    mode.layout(from.data(), to.data());
    std::memcpy(first.bytes, to.data(), kBytes);
    std::memcpy(second->bytes, to.data() + kBytes, kBytes);
    trail.undefined = undefined[1];
    second->trail = trail;
  }
  trail.undefined = undefined[0];
  first.trail = trail;
}

}  // namespace

void load_aligned(Register* first, Register* second, const void* from, int64_t offset,
                  LoadDist dist, uint32_t width, uint32_t registers, const char* name, Site site) {
  const Call call = {name, site};
  VectorFunction& function = VectorFunction::of(call);
  const LoadMode mode = load_mode(dist, width, registers);
  const std::uint32_t address =
      function.address_of(from, offset, std::min(mode.bytes, kBlockBytes), call);
  load_registers(function, call, address, mode, width, *first, registers == 2 ? first + 1 : second);
}

void load_blocks(Register* to, const void* from, int64_t offset, uint32_t block_stride,
                 const Mask& mask, uint32_t width, const char* name, Site site) {
  const Call call = {name, site};
  VectorFunction& function = VectorFunction::of(call);
  const std::uint32_t stride = block_stride & kMostBlockStride;
  Trail trail = function.begin_load({Work::load_strided, width, 1, 1, stride}, {&mask.trail});
  const auto wanted = std::bit_cast<std::array<std::uint32_t, 8>>(mask.bits & lane_starts(width));
  std::array<std::uint32_t, 8> undefined = {};
  std::memset(to->bytes, 0, kBytes);
  for (std::size_t block = 0; block < wanted.size(); ++block) {
    if (wanted[block] == 0) continue;
    const auto skipped = static_cast<std::int64_t>(block * stride * kBlockBytes);
    const std::uint32_t address = function.address_of(from, offset + skipped, kBlockBytes, call);
    const Bits gaps = function.read(call, address, kBlockBytes, to->bytes + block * kBlockBytes,
                                    trail, to, block == 0 ? Part::first : Part::later);
    undefined[block] = static_cast<std::uint32_t>(gaps.words[0]);
  }
  trail.undefined = std::bit_cast<Bits>(undefined) | selected_bytes(mask.trail.undefined, width);
  to->trail = trail;
}

void load_mask(Mask& to, const void* from, int64_t offset, MaskDist dist, const char* name,
               Site site) {
  const Call call = {name, site};
  VectorFunction& function = VectorFunction::of(call);
  const std::uint32_t size = dist == MaskDist::DIST_US ? 16 : dist == MaskDist::DIST_DS ? 64 : 32;
  const std::uint32_t address =
      function.address_of(from, offset, std::min(size, kBlockBytes), call);
  Trail trail = function.begin_load({Work::load, 1});
  std::array<std::uint8_t, 64> bytes;
  const Bits gaps = function.read(call, address, size, bytes.data(), trail, &to);
  for (std::uint32_t bit = 0; bit < kBytes; ++bit) {
    const std::uint32_t source = bit * size / 32;
    set(to.bits, bit, (bytes[source / 8] >> (source % 8) & 1) != 0);
    if (test(gaps, source / 8)) set(trail.undefined, bit);
  }
  to.trail = trail;
}

void prime(Unaligned& state, const void* from, int64_t offset, const char* name, Site site) {
  const Call call = {name, site};
  VectorFunction& function = VectorFunction::of(call);
  function.unaligned().prime(state, function.address_of(from, offset, 1, call), call);
  function.derive({Work::load, 1}, {});
}

void load_unaligned(Register* to, Unaligned* state, const void* from, int64_t offset, int64_t step,
                    uint32_t width, uint32_t registers, const char* name, Site site) {
  const Call call = {name, site};
  Unaligned own;
  if (state == nullptr) prime(own, from, offset, name, site);
  VectorFunction& function = VectorFunction::of(call);
  const std::uint32_t address = function.address_of(from, offset, 1, call);
  const LoadMode mode = load_mode(LoadDist::DIST_NORM, width, registers);
  // The register can keep only a block that the load has fetched.
  const auto next = static_cast<std::uint32_t>(address + std::min<std::int64_t>(step, mode.bytes));
  function.unaligned().load(state != nullptr ? *state : own, address, next, call);
  load_registers(function, call, address, mode, width, *to, registers == 2 ? to + 1 : nullptr);
}

}  // namespace tilecast_sim::reg
