#pragma once

#include <cstdint>
#include <vector>

#include "cpu/loop/builder.h"

namespace tilecast::cpu::lowering {

/// Rounds f32 to bf16, with only as much care for NaN as each value needs.
///
/// Rounding can carry a NaN's payload into its sign. But arithmetic only passes a NaN on, or makes
/// one with no payload, so a NaN that comes from bf16 inputs has nothing to carry.
class Bf16Rounder {
 public:
  /// An i32 whose upper half is `x`, rounded to nearest even.
  Value rounded(Value x);

 private:
  /// What holds for every value of a 32-bit instruction. Each implies those after it.
  enum class Bits : std::uint8_t {
    sign_only,
    upper_half_only,
    nan_in_upper_half_only,
    nan_shows_in_upper_half,
    any,
  };

  static Bits of_constant(std::uint64_t bits);
  Bits of_bitwise(Value value) const;
  Bits study(Value value) const;

  std::vector<Bits> known_;  ///< Of the first instructions.
};

}  // namespace tilecast::cpu::lowering
