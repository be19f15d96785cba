// Gather, GatherB and Scatter: loads and stores at the places that a register lists.
#include <cstring>

#include "sim/device/instructions/registers/vector_function.h"
#include "tilecast_sim/a5/reg/memory.h"

namespace tilecast_sim::reg {
namespace {

/// The selected lanes of one call, with their places in UB.
class Places {
 public:
  struct Place {
    std::uint32_t address;
    std::uint32_t byte;  ///< Where the lane starts in a register.
  };

  /// An index counts `scale` bytes, and `size` bytes lie there.
  Places(VectorFunction& function, const Call& call, const void* base, const Register& index,
         const Mask& mask, const Indexing& how, std::uint32_t scale, std::uint32_t size,
         std::uint32_t lanes) {
    const std::uint32_t start = function.address_of(base, 0, kBlockBytes, call);
    const std::uint32_t ub_bytes = function.core().ub().size();
    for (std::uint32_t lane = 0; lane < lanes; ++lane) {
      const std::uint32_t byte = lane * how.lane_bytes;
      const std::uint32_t at = lane * how.index_bytes;
      if (test(mask.trail.undefined, byte)) set(doubtful_, byte);
      if (!test(mask.bits, byte)) continue;
      if (test(index.trail.undefined, at)) set(doubtful_, byte);
      const std::uint32_t value = index_at(index, at, how.index_bytes);
      const std::uint32_t address = start + value * scale;
      if (address > ub_bytes - size) {
        function.core()
            .error(Check::out_of_bounds, call.site,
                   "{} has the index {} in lane {}, which leads outside UB", call.name, value, lane)
            .fix("leave the lane out of the mask, or check how the index is made");
        continue;
      }
      list_[count_++] = {address, byte};
      hull_ = hull_ | Range{address, address + size};
    }
  }

  std::span<Place> list() { return {list_.data(), count_}; }
  Range hull() const { return hull_; }
  /// The first byte of each lane whose index or whose bit of the mask is undefined.
  const Bits& doubtful() const { return doubtful_; }

 private:
  static std::uint32_t index_at(const Register& index, std::uint32_t at, std::uint32_t bytes) {
    std::uint16_t low = 0;
    std::uint16_t high = 0;
    std::memcpy(&low, index.bytes + at, 2);
    if (bytes > 2) std::memcpy(&high, index.bytes + at + 2, 2);
    return std::uint32_t{high} << 16 | low;
  }

  std::array<Place, kBytes / 2> list_;
  std::size_t count_ = 0;
  Range hull_;
  Bits doubtful_ = {};
};

/// Sizes that the compiler knows spare a call for each element.
void copy_element(void* to, const void* from, std::uint32_t size) {
  if (size == 4) {
    std::memcpy(to, from, 4);
  } else if (size == 2) {
    std::memcpy(to, from, 2);
  } else {
    std::memcpy(to, from, size);
  }
}

void report_equal_indices(VectorFunction& function, const Call& call, std::uint32_t lane,
                          std::uint32_t other) {
  function.core()
      .error(Check::register_misuse, call.site,
             "{} has one index in lanes {} and {}, and either value may be the one that stays",
             call.name, std::min(lane, other), std::max(lane, other))
      .fix("give each selected lane an index of its own");
}

}  // namespace

void gather(Register* to, const void* base, const Register* index, const Mask& mask,
            const Indexing& how, const char* name, Site site) {
  const Call call = {name, site};
  VectorFunction& function = VectorFunction::of(call);
  const std::uint32_t size = how.element_bytes;
  Places places(function, call, base, *index, mask, how, size, size, kBytes / how.lane_bytes);
  Trail trail =
      function.begin_load({Work::gather, size, how.registers}, {&index->trail, &mask.trail});
  const bool is_plain = places.hull().empty() || function.read_plainly(call, places.hull());
  const std::uint32_t part = size / how.registers;
  std::array<Bits, 2> undefined = {places.doubtful(), places.doubtful()};
  for (std::uint32_t i = 0; i < how.registers; ++i) std::memset(to[i].bytes, 0, kBytes);
  for (const auto& [address, byte] : places.list()) {
    for (std::uint32_t i = 0; i < how.registers; ++i) {
      std::uint8_t* lane = to[i].bytes + byte;
      if (is_plain) {
        copy_element(lane, function.core().ub(address + i * part), part);
      } else if (any(function.read(call, address + i * part, part, lane, trail, to,
                                   byte == 0 ? Part::first : Part::later))) {
        set(undefined[i], byte);
      }
    }
  }
  for (std::uint32_t i = 0; i < how.registers; ++i) {
    trail.undefined = selected_bytes(undefined[i], how.lane_bytes);
    to[i].trail = trail;
  }
}

void gather_blocks(Register* to, const void* base, const Register* index, const Mask& mask,
                   const char* name, Site site) {
  constexpr Indexing kOffsets = {4, 4, 4, 1};
  const Call call = {name, site};
  VectorFunction& function = VectorFunction::of(call);
  Places places(function, call, base, *index, mask, kOffsets, 1, kBlockBytes, 8);
  Trail trail = function.begin_load({Work::load_strided, 4}, {&index->trail, &mask.trail});
  std::array<std::uint32_t, 8> undefined = {};
  std::memset(to->bytes, 0, kBytes);
  for (const auto& [address, byte] : places.list()) {
    const std::size_t block = byte / 4;
    function.address_of(nullptr, address, kBlockBytes, call);
    const Bits gaps = function.read(call, address, kBlockBytes, to->bytes + block * kBlockBytes,
                                    trail, to, block == 0 ? Part::first : Part::later);
    undefined[block] =
        test(places.doubtful(), byte) ? ~0U : static_cast<std::uint32_t>(gaps.words[0]);
  }
  trail.undefined = std::bit_cast<Bits>(undefined);
  to->trail = trail;
}

void scatter(void* base, const Register* from, const Register* index, const Mask& mask,
             const Indexing& how, const char* name, Site site) {
  const Call call = {name, site};
  VectorFunction& function = VectorFunction::of(call);
  const std::uint32_t size = how.element_bytes;
  const std::uint32_t part = size / how.registers;
  const Register& last = from[how.registers - 1];
  Places places(function, call, base, *index, mask, how, size, size, kBytes / how.lane_bytes);
  Trail trail = function.derive({Work::scatter, size, how.registers},
                                {&from->trail, &last.trail, &index->trail, &mask.trail});
  const Bits undefined =
      whole_lanes(from->trail.undefined | last.trail.undefined, part) | places.doubtful();
  if (!std::ranges::is_sorted(places.list(), {}, &Places::Place::address))
    std::ranges::sort(places.list(), {}, &Places::Place::address);

  const Places::Place* previous = nullptr;
  std::array<std::uint8_t, kBytes> element = {};
  for (const Places::Place& place : places.list()) {
    for (std::size_t i = 0; i < how.registers; ++i)
      copy_element(element.data() + i * part, from[i].bytes + place.byte, part);
    if (previous == nullptr || previous->address != place.address) {
      trail.undefined = test(undefined, place.byte) ? kAllBits : kNoBits;
      function.write(call, place.address, {element.data(), first_bits(size), trail, from});
    } else if (std::memcmp(function.core().ub(place.address), element.data(), size) != 0) {
      report_equal_indices(function, call, previous->byte / how.lane_bytes,
                           place.byte / how.lane_bytes);
    }
    previous = &place;
  }
}

}  // namespace tilecast_sim::reg
