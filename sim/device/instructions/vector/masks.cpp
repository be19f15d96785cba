#include "sim/device/instructions/vector/masks.h"

#include <cstring>

#include "sim/device/instructions/vector/pieces.h"

namespace tilecast_sim::lanewise {
namespace {

using AscendC::CMPMODE;

/// Turns bytes of 0 or 1 into bits. Each of the multiplier's bits moves one of them to the top
/// byte.
void pack(const std::uint8_t* truths, std::uint8_t* bits, std::size_t bytes) {
  for (std::size_t i = 0; i < bytes; ++i) {
    std::uint64_t eight = 0;
    std::memcpy(&eight, truths + 8 * i, sizeof eight);
    bits[i] = static_cast<std::uint8_t>(eight * 0x0102040810204080 >> 56);
  }
}

using Words [[gnu::vector_size(16)]] = std::uint16_t;
using DoubleWords [[gnu::vector_size(16)]] = std::uint32_t;

template <class Vector, class T>
void blend(T bits, Vector lane_bits, const T* a, const T* b, T* to) {
  Vector from_a;
  Vector from_b;
  std::memcpy(&from_a, a, sizeof from_a);
  std::memcpy(&from_b, b, sizeof from_b);
  const auto takes_b = reinterpret_cast<Vector>((lane_bits & bits) == 0);
  const Vector result = (from_a & ~takes_b) | (from_b & takes_b);
  std::memcpy(to, &result, sizeof result);
}

void blend_eight(std::uint16_t bits, const std::uint16_t* a, const std::uint16_t* b,
                 std::uint16_t* to) {
  blend(bits, Words{1, 2, 4, 8, 16, 32, 64, 128}, a, b, to);
}

void blend_eight(std::uint32_t bits, const std::uint32_t* a, const std::uint32_t* b,
                 std::uint32_t* to) {
  blend(bits, DoubleWords{1, 2, 4, 8}, a, b, to);
  blend(bits, DoubleWords{16, 32, 64, 128}, a + 4, b + 4, to + 4);
}

}  // namespace

template <class T>
void compare_lanes(CMPMODE mode, const T* a, const T* b, std::uint8_t* bits, std::size_t count) {
  std::array<std::uint8_t, kPiece + 8> truths;
  const auto test = [&](auto holds) {
    for (std::size_t i = 0; i < count; ++i) truths[i] = holds(a[i], b[i]);
  };
  switch (mode) {
    case CMPMODE::LT:
      test([](T x, T y) { return x < y; });
      break;
    case CMPMODE::GT:
      test([](T x, T y) { return x > y; });
      break;
    case CMPMODE::EQ:
      test([](T x, T y) { return x == y; });
      break;
    case CMPMODE::LE:
      test([](T x, T y) { return x <= y; });
      break;
    case CMPMODE::GE:
      test([](T x, T y) { return x >= y; });
      break;
    // Unlike IEEE's, this is false for NaN.
    default:
      test([](T x, T y) { return (x < y) != (x > y); });
  }
  std::memset(&truths[count], 0, 8);
  pack(truths.data(), bits, (count + 7) / 8);
}

template <class T>
void select_lanes(const std::uint8_t* bits, std::size_t first_bit, const T* a, const T* b, T* to,
                  std::size_t count) {
  std::size_t i = 0;
  const auto select_one = [&] { to[i] = bit_at(bits, first_bit + i) ? a[i] : b[i]; };
  for (; i < count && (first_bit + i) % 8 != 0; ++i) select_one();
  if constexpr (sizeof(T) == 2 || sizeof(T) == 4) {
    for (; i + 8 <= count; i += 8) blend_eight(bits[(first_bit + i) / 8], a + i, b + i, to + i);
  }
  for (; i < count; ++i) select_one();
}

template void compare_lanes(CMPMODE, const float*, const float*, std::uint8_t*, std::size_t);
template void compare_lanes(CMPMODE, const std::int32_t*, const std::int32_t*, std::uint8_t*,
                            std::size_t);
template void compare_lanes(CMPMODE, const std::uint32_t*, const std::uint32_t*, std::uint8_t*,
                            std::size_t);
template void compare_lanes(CMPMODE, const std::int16_t*, const std::int16_t*, std::uint8_t*,
                            std::size_t);
template void compare_lanes(CMPMODE, const std::uint16_t*, const std::uint16_t*, std::uint8_t*,
                            std::size_t);
template void compare_lanes(CMPMODE, const std::int8_t*, const std::int8_t*, std::uint8_t*,
                            std::size_t);
template void compare_lanes(CMPMODE, const std::uint8_t*, const std::uint8_t*, std::uint8_t*,
                            std::size_t);
template void compare_lanes(CMPMODE, const std::int64_t*, const std::int64_t*, std::uint8_t*,
                            std::size_t);
template void compare_lanes(CMPMODE, const std::uint64_t*, const std::uint64_t*, std::uint8_t*,
                            std::size_t);
template void compare_lanes(CMPMODE, const double*, const double*, std::uint8_t*, std::size_t);
template void select_lanes(const std::uint8_t*, std::size_t, const std::uint8_t*,
                           const std::uint8_t*, std::uint8_t*, std::size_t);
template void select_lanes(const std::uint8_t*, std::size_t, const std::uint64_t*,
                           const std::uint64_t*, std::uint64_t*, std::size_t);
template void select_lanes(const std::uint8_t*, std::size_t, const std::uint16_t*,
                           const std::uint16_t*, std::uint16_t*, std::size_t);
template void select_lanes(const std::uint8_t*, std::size_t, const std::uint32_t*,
                           const std::uint32_t*, std::uint32_t*, std::size_t);

}  // namespace tilecast_sim::lanewise
