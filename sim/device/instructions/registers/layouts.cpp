#include "sim/device/instructions/registers/layouts.h"

namespace tilecast_sim::reg {

ImageBits moved(Layout layout, const ImageBits& bits) {
  constexpr std::size_t kGroups = sizeof(ImageBits);
  auto groups = std::bit_cast<std::array<std::uint8_t, kGroups>>(bits);
  std::array<std::uint64_t, kGroups> from;
  std::array<std::uint64_t, kGroups> to = {};
  // Eight bits become the top bits of eight bytes, and back.
  for (std::size_t i = 0; i < kGroups; ++i) {
    const std::uint64_t spread = groups[i] * 0x0101010101010101ULL & 0x8040201008040201;
    from[i] = (spread + 0x7F7F7F7F7F7F7F7F) & 0x8080808080808080;
  }
  layout(reinterpret_cast<const std::uint8_t*>(from.data()),
         reinterpret_cast<std::uint8_t*>(to.data()));
  for (std::size_t i = 0; i < kGroups; ++i)
    groups[i] = static_cast<std::uint8_t>(to[i] * 0x0002040810204081 >> 56);
  return std::bit_cast<ImageBits>(groups);
}

}  // namespace tilecast_sim::reg
