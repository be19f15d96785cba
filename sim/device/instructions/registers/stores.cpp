// Stores of registers and masks to UB.
#include "sim/device/instructions/registers/layouts.h"
#include "sim/device/instructions/registers/vector_function.h"
#include "tilecast_sim/a5/reg/memory.h"

namespace tilecast_sim::reg {
namespace {

using AscendC::Reg::MaskDist;
using AscendC::Reg::StoreDist;

struct StoreMode {
  std::uint32_t bytes;
  std::uint32_t mask_width;  ///< 0 if it ignores the mask.
  Layout layout;             ///< Null for a plain copy.
};

StoreMode store_mode(StoreDist dist, std::uint32_t width, std::uint32_t registers) {
  using enum StoreDist;
  if (registers == 2)
    return {512, width / 2, width == 8 ? interleave<uint32_t> : interleave<uint16_t>};
  // clang-format off
  switch (dist) {
    case DIST_NORM_B8: return {kBytes, 1, nullptr};
    case DIST_NORM_B16: return {kBytes, 2, nullptr};
    case DIST_NORM_B32: return {kBytes, width == 8 ? 8U : 4U, nullptr};
    case DIST_FIRST_ELEMENT_B8: return {1, 0, nullptr};
    case DIST_FIRST_ELEMENT_B16: return {2, 0, nullptr};
    case DIST_FIRST_ELEMENT_B32: return {4, 0, nullptr};
    case DIST_PACK_B16: return {128, 2, pick<uint8_t, uint16_t, 128>};
    case DIST_PACK_B32: return {128, 4, pick<uint16_t, uint32_t, 64>};
    case DIST_PACK_B64: return {128, 8, pick<uint32_t, uint64_t, 32>};
    case DIST_PACK4_B32: return {64, 4, pick<uint8_t, uint32_t, 64>};
    case DIST_INTLV_B8: return {512, 0, interleave<uint8_t>};
    case DIST_INTLV_B16: return {512, 0, interleave<uint16_t>};
    case DIST_INTLV_B32: return {512, 0, interleave<uint32_t>};
    default: return {kBytes, width, nullptr};
  }
  // clang-format on
}

/// Stores no more than the first `size` bytes of what the mode makes.
void store_registers(VectorFunction& function, const Call& call, std::uint32_t address,
                     const StoreMode& mode, std::uint32_t size, std::uint32_t width,
                     const Register& first, const Register* second, const Mask* mask) {
  if (mode.mask_width == 0) mask = nullptr;
  Trail trail = function.derive({second != nullptr ? Work::store_wide : Work::store, width},
                                {&first.trail, second != nullptr ? &second->trail : nullptr,
                                 mask != nullptr ? &mask->trail : nullptr});
  // Where the mask is undefined, so is whether UB changes.
  const Bits doubtful =
      mask != nullptr ? selected_bytes(mask->trail.undefined, mode.mask_width) : kNoBits;
  const Bits lanes =
      mask != nullptr ? selected_bytes(mask->bits, mode.mask_width) | doubtful : kAllBits;
  trail.undefined = first.trail.undefined | doubtful;
  if (mode.layout == nullptr) {
    const Bits selected = size == kBytes ? lanes : lanes & first_bits(size);
    return function.write(call, address, {first.bytes, selected, trail, &first});
  }

  Image to;
  ImageBits undefined = {trail.undefined & lanes, kNoBits};
  if (second == nullptr) {
    mode.layout(first.bytes, to.data());
  } else {
    Image from;
    std::memcpy(from.data(), first.bytes, kBytes);
    std::memcpy(from.data() + kBytes, second->bytes, kBytes);
    mode.layout(from.data(), to.data());
    undefined[1] = (second->trail.undefined | doubtful) & lanes;
  }
  if (any(undefined[0] | undefined[1])) undefined = moved(mode.layout, undefined);
  ImageBits selected = {lanes, lanes};
  if (!all(lanes)) selected = moved(mode.layout, selected);
  for (std::uint32_t done = 0; done < size; done += kBytes) {
    trail.undefined = undefined[done / kBytes];
    const Bits some = selected[done / kBytes] & first_bits(size - done);
    function.write(call, address + done, {to.data() + done, some, trail, &first, done > 0});
  }
}

/// Stores every `step`th bit. A byte counts as defined if any of its bits is.
void store_bits(VectorFunction& function, const Call& call, std::uint32_t address, const Mask& mask,
                std::uint32_t step) {
  const std::uint32_t size = kBytes / 8 / step;
  Trail trail = function.derive({Work::store, 1}, {&mask.trail});
  trail.undefined = first_bits(size);
  std::array<std::uint8_t, kBytes> bytes = {};
  for (std::uint32_t bit = 0; bit < 8 * size; ++bit) {
    if (test(mask.bits, bit * step)) bytes[bit / 8] |= static_cast<std::uint8_t>(1U << (bit % 8));
    if (!test(mask.trail.undefined, bit * step)) set(trail.undefined, bit / 8, false);
  }
  function.write(call, address, {bytes.data(), first_bits(size), trail, &mask});
}

}  // namespace

void store_aligned(void* to, int64_t offset, const Register* first, const Register* second,
                   const Mask& mask, StoreDist dist, uint32_t width, uint32_t registers,
                   const char* name, Site site) {
  const Call call = {name, site};
  VectorFunction& function = VectorFunction::of(call);
  const StoreMode mode = store_mode(dist, width, registers);
  // A store that selects nothing touches nothing, wherever it points.
  const bool is_idle = mode.mask_width != 0 && !any(mask.bits | mask.trail.undefined);
  const std::uint32_t address =
      is_idle ? 0 : function.address_of(to, offset, std::min(mode.bytes, kBlockBytes), call);
  store_registers(function, call, address, mode, mode.bytes, width, *first,
                  registers == 2 ? first + 1 : second, &mask);
}

void store_blocks(void* to, int64_t offset, const Register* from, uint32_t block_stride,
                  const Mask& mask, uint32_t width, const char* name, Site site) {
  using Blocks = std::array<std::uint32_t, 8>;
  const Call call = {name, site};
  VectorFunction& function = VectorFunction::of(call);
  const std::uint32_t stride = block_stride & kMostBlockStride;
  Trail trail =
      function.derive({Work::store_strided, width, 1, 1, stride}, {&from->trail, &mask.trail});
  const Bits doubtful = selected_bytes(mask.trail.undefined, width);
  const auto selected = std::bit_cast<Blocks>(selected_bytes(mask.bits, width) | doubtful);
  const auto undefined = std::bit_cast<Blocks>(from->trail.undefined | doubtful);
  for (std::size_t block = 0; block < selected.size(); ++block) {
    if (selected[block] == 0) continue;
    const auto skipped = static_cast<std::int64_t>(block * stride * kBlockBytes);
    trail.undefined = {{undefined[block]}};
    function.write(call, function.address_of(to, offset + skipped, kBlockBytes, call),
                   {from->bytes + block * kBlockBytes, {{selected[block]}}, trail, from});
  }
}

void store_mask(void* to, int64_t offset, const Mask& from, MaskDist dist, const char* name,
                Site site) {
  const Call call = {name, site};
  VectorFunction& function = VectorFunction::of(call);
  const std::uint32_t step = dist == MaskDist::DIST_PACK ? 2 : 1;
  store_bits(function, call, function.address_of(to, offset, kBlockBytes / step, call), from, step);
}

void store_unaligned(void* to, int64_t offset, const Register* from, Unaligned* state,
                     uint32_t count, uint32_t width, uint32_t registers, const char* name,
                     Site site) {
  const Call call = {name, site};
  VectorFunction& function = VectorFunction::of(call);
  const std::uint32_t address = function.address_of(to, offset, 1, call);
  const StoreMode mode = store_mode(StoreDist::DIST_NORM, width, registers);
  if (count > mode.bytes / width) {
    function.core()
        .error(Check::register_misuse, site, "{} is to store {} elements, but the register has {}",
               name, count, mode.bytes / width)
        .fix("store one register at a time, in a loop");
  }
  const std::uint32_t size = std::min(count, mode.bytes / width) * width;
  Unaligned own;
  function.unaligned().store(state != nullptr ? *state : own, {address, address + size}, call);
  store_registers(function, call, address, mode, size, width, *from,
                  registers == 2 ? from + 1 : nullptr, nullptr);
  if (state == nullptr) flush(own, nullptr, name, site);
}

void store_squeezed(void* to, const Register* from, Unaligned& state, bool advances,
                    const char* name, Site site) {
  VectorFunction& function = VectorFunction::of({name, site});
  std::int64_t& offset = function.core().registers.append_offset;
  const std::uint32_t size = function.squeezed_bytes;
  store_unaligned(to, offset, from, &state, size, 1, 1, name, site);
  if (advances) offset += size;
}

void store_mask_unaligned(void* to, const Mask& from, Unaligned& state, uint32_t width,
                          const char* name, Site site) {
  const Call call = {name, site};
  VectorFunction& function = VectorFunction::of(call);
  const std::uint32_t size = kBytes / 8 / width;
  const std::uint32_t address = function.address_of(to, 0, size, call);
  function.unaligned().store(state, {address, address + size}, call);
  store_bits(function, call, address, from, width);
}

void flush(Unaligned& state, const void* end, const char* name, Site site) {
  const Call call = {name, site};
  VectorFunction& function = VectorFunction::of(call);
  std::optional<std::uint32_t> address;
  if (end != nullptr) address = static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(end));
  function.unaligned().flush(state, address, call);
  function.derive({Work::store, 1}, {});
}

}  // namespace tilecast_sim::reg
