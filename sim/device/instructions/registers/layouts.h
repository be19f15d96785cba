// How the modes of loads and stores move bytes between UB and registers.
#pragma once

#include <array>
#include <cstring>

#include "sim/device/instructions/registers/bits.h"

namespace tilecast_sim::reg {

/// What one load or store covers at most.
using Image = std::array<std::uint8_t, 2 * std::size_t{kBytes}>;

/// Writes whole registers, or all of a store's bytes. Each byte is a copy of one of `from`, or 0.
using Layout = void (*)(const std::uint8_t* __restrict from, std::uint8_t* __restrict to);

/// Element `i` of the result is element `i * Step / Repeat % Period`, cut or widened with zeros.
template <class To, class From, int Count, int Step = 1, int Repeat = 1, int Period = 2 * kBytes>
void pick(const std::uint8_t* __restrict from, std::uint8_t* __restrict to) {
  for (std::size_t i = 0; i < Count; ++i) {
    From element;
    std::memcpy(&element, from + i * Step / Repeat % Period * sizeof element, sizeof element);
    const auto result = static_cast<To>(element);
    std::memcpy(to + i * sizeof result, &result, sizeof result);
  }
}

template <class T>
void deinterleave(const std::uint8_t* __restrict from, std::uint8_t* __restrict to) {
  for (std::size_t at = 0; at < kBytes; at += sizeof(T)) {
    std::memcpy(to + at, from + 2 * at, sizeof(T));
    std::memcpy(to + kBytes + at, from + 2 * at + sizeof(T), sizeof(T));
  }
}

template <class T>
void interleave(const std::uint8_t* __restrict from, std::uint8_t* __restrict to) {
  for (std::size_t at = 0; at < kBytes; at += sizeof(T)) {
    std::memcpy(to + 2 * at, from + at, sizeof(T));
    std::memcpy(to + 2 * at + sizeof(T), from + kBytes + at, sizeof(T));
  }
}

/// One bit for each byte of an Image.
using ImageBits = std::array<Bits, 2>;

/// Moves the bits as the layout moves their bytes.
ImageBits moved(Layout layout, const ImageBits& bits);

}  // namespace tilecast_sim::reg
