#include "sim/device/instructions/vector/halves.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace tilecast_sim::lanewise {
namespace {

constexpr std::uint32_t kRebias = (127 - 15) << 23;

float as_float(std::uint32_t bits) { return std::bit_cast<float>(bits); }
std::uint32_t as_bits(float value) { return std::bit_cast<std::uint32_t>(value); }

void widen_portably(const std::uint16_t* from, float* to, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    const std::int32_t magnitude = from[i] & 0x7FFF;
    std::uint32_t bits = (magnitude << 13) + kRebias;
    bits = magnitude < 0x400 ? as_bits(static_cast<float>(magnitude) * 0x1p-24F) : bits;
    bits |= magnitude >= 0x7C00 ? 0x7F800000 : 0;
    bits |= magnitude > 0x7C00 ? 0x400000 : 0;
    to[i] = as_float(bits | (from[i] & 0x8000U) << 16);
  }
}

void narrow_portably(const float* from, std::uint16_t* to, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t magnitude = as_bits(from[i]) & 0x7FFFFFFF;
    const float size = as_float(magnitude);
    std::uint32_t bits = (magnitude - kRebias + 0xFFF + (magnitude >> 13 & 1)) >> 13;
    // The last place of 0.5 is that of a subnormal half, so the sum does the rounding.
    bits = size < 0x1p-14F ? as_bits(size + 0.5F) - as_bits(0.5F) : bits;
    bits = size >= 0x1p16F ? 0x7C00 : bits;
    bits = magnitude > 0x7F800000 ? 0x7E00 | (magnitude >> 13 & 0x3FF) : bits;
    to[i] = static_cast<std::uint16_t>(bits | (as_bits(from[i]) >> 16 & 0x8000));
  }
}

#ifdef __x86_64__
// Builtins, since <immintrin.h> takes longer to parse than the rest of this folder's headers.
using EightHalves [[gnu::vector_size(16)]] = short;
using EightFloats [[gnu::vector_size(32)]] = float;

[[gnu::target("avx,f16c")]] void widen_f16c(const std::uint16_t* from, float* to,
                                            std::size_t count) {
  std::size_t i = 0;
  for (; i + 8 <= count; i += 8) {
    EightHalves halves;
    __builtin_memcpy(&halves, from + i, sizeof halves);
    const EightFloats floats = __builtin_ia32_vcvtph2ps256(halves);
    __builtin_memcpy(to + i, &floats, sizeof floats);
  }
  __builtin_ia32_vzeroupper();
  widen_portably(from + i, to + i, count - i);
}

[[gnu::target("avx,f16c")]] void narrow_f16c(const float* from, std::uint16_t* to,
                                             std::size_t count) {
  std::size_t i = 0;
  for (; i + 8 <= count; i += 8) {
    EightFloats floats;
    __builtin_memcpy(&floats, from + i, sizeof floats);
    const EightHalves halves = __builtin_ia32_vcvtps2ph256(floats, 0);
    __builtin_memcpy(to + i, &halves, sizeof halves);
  }
  __builtin_ia32_vzeroupper();
  narrow_portably(from + i, to + i, count - i);
}

bool has_f16c() {
  unsigned unused = 0;
  unsigned features = 0;
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx") &&
         __get_cpuid(1, &unused, &unused, &features, &unused) != 0 && (features & bit_F16C) != 0;
}
#endif

}  // namespace

const HalfConversions& portable_half_conversions() {
  static constexpr HalfConversions kPortable = {widen_portably, narrow_portably};
  return kPortable;
}

const HalfConversions& half_conversions() {
#ifdef __x86_64__
  static constexpr HalfConversions kF16c = {widen_f16c, narrow_f16c};
  static const bool is_usable = has_f16c();
  if (is_usable) return kF16c;
#endif
  return portable_half_conversions();
}

bool has_special_halves(const std::uint16_t* values, std::size_t count) {
  std::int16_t largest = 0;
  for (std::size_t i = 0; i < count; ++i)
    largest = std::max(largest, static_cast<std::int16_t>(values[i] & 0x7FFF));
  return largest >= 0x7C00;
}

void unify_nans(std::uint16_t* values, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i)
    values[i] = (values[i] & 0x7FFF) > 0x7C00 ? 0x7FFF : values[i];
}

void limit_to_half_range(float* values, std::size_t count, bool saturates) {
  constexpr float kRoundsToInfinity = 65520;
  const float limit = saturates ? 65504 : std::numeric_limits<float>::infinity();
  for (std::size_t i = 0; i < count; ++i) {
    const float value = saturates && std::isnan(values[i]) ? 0 : values[i];
    values[i] = std::fabs(value) >= kRoundsToInfinity ? std::copysign(limit, value) : value;
  }
}

void saturate(std::uint16_t* values, std::size_t count, std::uint16_t infinity) {
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint16_t magnitude = values[i] & 0x7FFF;
    values[i] = magnitude > infinity ? 0 : values[i] - (magnitude == infinity ? 1 : 0);
  }
}

}  // namespace tilecast_sim::lanewise
