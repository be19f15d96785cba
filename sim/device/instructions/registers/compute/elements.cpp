#include "sim/device/instructions/registers/compute/elements.h"

#include <cstring>

namespace tilecast_sim::reg {
namespace {

constexpr std::uint32_t kWords = kBytes / 8;

constexpr auto kSpelledBytes = [] {
  std::array<std::uint64_t, 256> table = {};
  for (std::uint32_t bits = 0; bits < table.size(); ++bits) {
    for (std::uint32_t i = 0; i < 8; ++i) table[bits] |= (bits >> i & 1) * (0xFFULL << 8 * i);
  }
  return table;
}();

std::uint64_t spelled_word(const Bits& bits, std::uint32_t word) {
  return kSpelledBytes[bits.words[word / 8] >> word % 8 * 8 & 255];
}

}  // namespace

void zip(std::uint32_t width, const void* even, const void* odd, void* to) {
  with_width(width, [=]<class T>(T) {
    auto* __restrict out = static_cast<T*>(to);
    for (std::size_t i = 0; i < kBytes / sizeof(T); ++i) {
      out[2 * i] = static_cast<const T*>(even)[i];
      out[2 * i + 1] = static_cast<const T*>(odd)[i];
    }
  });
}

void unzip(std::uint32_t width, const void* from, void* even, void* odd) {
  with_width(width, [=]<class T>(T) {
    const auto* __restrict in = static_cast<const T*>(from);
    for (std::size_t i = 0; i < kBytes / sizeof(T); ++i) {
      static_cast<T*>(even)[i] = in[2 * i];
      static_cast<T*>(odd)[i] = in[2 * i + 1];
    }
  });
}

void repeat(std::uint32_t width, const void* value, void* to) {
  with_width(width, [=]<class T>(T element) {
    std::memcpy(&element, value, sizeof element);
    std::fill_n(static_cast<T*>(to), kBytes / sizeof(T), element);
  });
}

void blend(const Bits& chosen, const void* a, const void* b, void* to) {
  if (all(chosen)) {
    std::memmove(to, a, kBytes);
    return;
  }
  for (std::uint32_t i = 0; i < kWords; ++i) {
    const std::uint64_t taken = spelled_word(chosen, i);
    const std::uint64_t other = b == nullptr ? 0 : static_cast<const std::uint64_t*>(b)[i];
    static_cast<std::uint64_t*>(to)[i] =
        (static_cast<const std::uint64_t*>(a)[i] & taken) | (other & ~taken);
  }
}

void spell_out(const Bits& bits, void* to) {
  for (std::uint32_t i = 0; i < kWords; ++i)
    static_cast<std::uint64_t*>(to)[i] = spelled_word(bits, i);
}

Bits gather_bits(const void* from) {
  Bits bits = {};
  for (std::uint32_t i = 0; i < kWords; ++i) {
    // The product has the lowest bit of each byte in its top byte.
    const std::uint64_t lowest = static_cast<const std::uint64_t*>(from)[i] & 0x0101010101010101;
    bits.words[i / 8] |= lowest * 0x0102040810204080 >> 56 << i % 8 * 8;
  }
  return bits;
}

void take_slot(std::uint32_t width, std::uint32_t narrow, std::uint32_t offset, const void* from,
               void* to) {
  with_width(width, [=]<class Wide>(Wide) {
    with_width(narrow, [=]<class Narrow>(Narrow) {
      if constexpr (sizeof(Narrow) < sizeof(Wide)) {
        auto* __restrict out = static_cast<Narrow*>(to);
        for (std::size_t i = 0; i < kBytes / sizeof(Wide); ++i)
          out[i] = static_cast<Narrow>(static_cast<const Wide*>(from)[i] >> 8 * offset);
      }
    });
  });
}

void fill_slot(std::uint32_t width, std::uint32_t narrow, std::uint32_t offset, const void* from,
               void* to) {
  with_width(width, [=]<class Wide>(Wide) {
    with_width(narrow, [=]<class Narrow>(Narrow) {
      if constexpr (sizeof(Narrow) < sizeof(Wide)) {
        auto* __restrict out = static_cast<Wide*>(to);
        for (std::size_t i = 0; i < kBytes / sizeof(Wide); ++i)
          out[i] = static_cast<Wide>(Wide{static_cast<const Narrow*>(from)[i]} << 8 * offset);
      }
    });
  });
}

}  // namespace tilecast_sim::reg
