// Runs of halves to floats and back, at the speed of the host's vector unit.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tilecast_sim::lanewise {

/// NaNs come out quiet, with as much of their payload as fits.
struct HalfConversions {
  void (*widen)(const std::uint16_t* from, float* to, std::size_t count);
  /// To nearest even.
  void (*narrow)(const float* from, std::uint16_t* to, std::size_t count);
};

/// The fastest that this processor has. They give the same bits as the portable ones.
const HalfConversions& half_conversions();
const HalfConversions& portable_half_conversions();

/// Whether any is infinite or a NaN.
bool has_special_halves(const std::uint16_t* values, std::size_t count);

/// Gives every NaN the same bits, as arithmetic keeps no payload.
void unify_nans(std::uint16_t* values, std::size_t count);

/// Makes floats beyond the range of half infinite, or saturates them. The rest keep all their bits.
void limit_to_half_range(float* values, std::size_t count, bool saturates);

/// For halves, or given their infinity for bfloat16: makes infinities finite and NaNs zero.
void saturate(std::uint16_t* values, std::size_t count, std::uint16_t infinity = 0x7C00);

}  // namespace tilecast_sim::lanewise
