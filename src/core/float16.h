// The 16-bit floats to and from f32, rounding to nearest even.
//
// These are our own because libraries disagree: Highway truncates to bf16 before 1.2, and
// mis-rounds f16 without F16C. They have no branches, so loops over them vectorise.
#pragma once

#include <bit>
#include <cstdint>

namespace tilecast {

constexpr float bf16_to_f32(std::uint16_t bits) {
  return std::bit_cast<float>(std::uint32_t{bits} << 16);
}

constexpr std::uint16_t f32_to_bf16(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  const std::uint32_t rounded = bits + 0x7FFF + ((bits >> 16) & 1);
  // Rounding could carry a NaN's payload into its sign, and truncating could leave an infinity.
  const bool is_nan = (bits & 0x7FFFFFFF) > 0x7F800000;
  return static_cast<std::uint16_t>((is_nan ? bits | 0x00400000 : rounded) >> 16);
}

namespace f16_detail {

constexpr std::uint32_t kRebias = (127 - 15) << 23;

/// An f32 in [0.5, 1) has the spacing of f16's subnormals, 2^-24. Adding or subtracting 0.5
/// therefore turns one form into the other, and leaves the rounding to the hardware.
constexpr float kSubnormalPivot = 0.5F;
constexpr auto kSubnormalPivotBits = std::bit_cast<std::uint32_t>(kSubnormalPivot);

/// `?:` would do, but compilers then move the float operation into a branch and cannot vectorise.
constexpr std::uint32_t pick(bool condition, std::uint32_t yes, std::uint32_t no) {
  const std::uint32_t mask = condition ? ~0U : 0U;
  return (yes & mask) | (no & ~mask);
}

}  // namespace f16_detail

constexpr float f16_to_f32(std::uint16_t bits) {
  using namespace f16_detail;
  const std::uint32_t sign = std::uint32_t{bits & 0x8000U} << 16;
  const std::uint32_t magnitude = bits & 0x7FFFU;
  const std::uint32_t normal = (magnitude << 13) + (magnitude >= 0x7C00 ? 2 * kRebias : kRebias);
  const float subnormal = std::bit_cast<float>(kSubnormalPivotBits | magnitude) - kSubnormalPivot;
  return std::bit_cast<float>(
      sign | pick(magnitude < 0x0400, std::bit_cast<std::uint32_t>(subnormal), normal));
}

constexpr std::uint16_t f32_to_f16(float value) {
  using namespace f16_detail;
  constexpr auto kSmallestNormal = std::bit_cast<std::uint32_t>(0x1p-14F);
  constexpr auto kRoundsToInfinity = std::bit_cast<std::uint32_t>(65520.0F);
  const auto bits = std::bit_cast<std::uint32_t>(value);
  const std::uint32_t magnitude = bits & 0x7FFFFFFF;
  const std::uint32_t normal = (magnitude - kRebias + 0xFFF + ((magnitude >> 13) & 1)) >> 13;
  const std::uint32_t subnormal =
      std::bit_cast<std::uint32_t>(std::bit_cast<float>(magnitude) + kSubnormalPivot) -
      kSubnormalPivotBits;
  const std::uint32_t finite = pick(magnitude < kSmallestNormal, subnormal, normal);
  const std::uint32_t special = magnitude > 0x7F800000 ? 0x7E00 : 0x7C00;
  return static_cast<std::uint16_t>(((bits >> 16) & 0x8000) |
                                    pick(magnitude >= kRoundsToInfinity, special, finite));
}

}  // namespace tilecast
