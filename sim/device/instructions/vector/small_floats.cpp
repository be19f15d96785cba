#include "sim/device/instructions/vector/small_floats.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <vector>

namespace tilecast_sim {
namespace {

using AscendC::RoundMode;

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

struct Format {
  unsigned sign;
  int fraction_bits;
  int bias;
  unsigned largest;
  unsigned overflow;  ///< Infinity, or what stands for it.
  unsigned nan;
};

constexpr Format format_of(Type type) {
  if (type == Type::f8_e4m3) return {0x80, 3, 7, 0x7E, 0x7F, 0x7F};
  if (type == Type::f8_e5m2) return {0x80, 2, 15, 0x7B, 0x7C, 0x7F};
  if (type == Type::hif8) return {0x80, 0, 0, 0x6E, 0x6F, 0x80};
  return {8, type == Type::f4_e2m1 ? 1 : 2, 1, 7, 7, 0};
}

/// A prefix gives the width of the exponent, which has a sign and a hidden leading 1.
float hifloat_magnitude(unsigned bits) {
  if (bits < 8) return bits == 0 ? 0 : std::ldexp(1.0F, static_cast<int>(bits) - 23);
  const int width = bits >= 32 ? static_cast<int>(bits >> 5) + 1 : static_cast<int>(bits >> 4);
  const int fraction_bits = std::min(3, 5 - width);
  int exponent = 0;
  if (width != 0) {
    const unsigned top = 1U << (width - 1);
    const unsigned field = bits >> fraction_bits & (2 * top - 1);
    exponent = static_cast<int>(field | top) * ((field & top) != 0 ? -1 : 1);
  }
  const unsigned one = 1U << fraction_bits;
  return std::ldexp(static_cast<float>(one | (bits & (one - 1))), exponent - fraction_bits);
}

/// As if no code had a special meaning.
float magnitude(Type type, unsigned bits) {
  if (type == Type::hif8) return hifloat_magnitude(bits);
  const Format format = format_of(type);
  const unsigned one = 1U << format.fraction_bits;
  const int exponent = static_cast<int>(bits >> format.fraction_bits);
  return std::ldexp(static_cast<float>((exponent == 0 ? 0 : one) | (bits & (one - 1))),
                    std::max(exponent, 1) - format.bias - format.fraction_bits);
}

struct Rung {
  float value;
  unsigned bits;
};

/// The magnitudes in order, up to the one that means overflow.
std::vector<Rung> make_ladder(Type type) {
  std::vector<Rung> rungs;
  const unsigned last = type == Type::hif8 ? 0x7F : format_of(type).overflow;
  for (unsigned bits = 0; bits <= last; ++bits) rungs.push_back({magnitude(type, bits), bits});
  std::ranges::sort(rungs, {}, &Rung::value);
  return rungs;
}

const std::vector<Rung>& ladder(Type type) {
  constexpr std::array kTypes = {Type::f8_e4m3, Type::f8_e5m2, Type::hif8, Type::f4_e2m1,
                                 Type::f4_e1m2};
  static const std::array kLadders = {make_ladder(kTypes[0]), make_ladder(kTypes[1]),
                                      make_ladder(kTypes[2]), make_ladder(kTypes[3]),
                                      make_ladder(kTypes[4])};
  return kLadders.at(std::ranges::find(kTypes, type) - kTypes.begin());
}

/// Far from 1, the source's own last bits serve as a random threshold.
bool hybrid_rounds_up(Type from, float value, double part) {
  if (std::abs(std::ilogb(value)) < 4) return part >= 0.5;
  const auto bits = std::bit_cast<std::uint32_t>(value);
  return part >= (from == Type::f16 ? ((bits >> 12 & 2) | 1) / 4.0 : (bits & 0x3FFF) / 16384.0);
}

/// `part` is how far the value lies from `below` to the next magnitude, and is not 0.
bool rounds_up(const lanewise::Conversion& how, float value, Rung below, double part) {
  switch (how.mode) {
    case RoundMode::CAST_FLOOR:
      return value < 0;
    case RoundMode::CAST_CEIL:
      return value > 0;
    case RoundMode::CAST_TRUNC:
      return false;
    case RoundMode::CAST_ROUND:
      return part >= 0.5;
    case RoundMode::CAST_HYBRID:
      return hybrid_rounds_up(how.from, value, part);
    default:
      return part > 0.5 || (part == 0.5 && below.bits % 2 != 0);
  }
}

unsigned rounded_magnitude(const lanewise::Conversion& how, float value) {
  const std::vector<Rung>& rungs = ladder(how.to);
  const double size = std::fabs(value);
  const auto above = std::ranges::upper_bound(rungs, std::fabs(value), {}, &Rung::value);
  const Rung below = above[-1];
  if (above == rungs.end() || size == below.value) return below.bits;
  const double part = (size - below.value) / (above->value - below.value);
  return rounds_up(how, value, below, part) ? above->bits : below.bits;
}

}  // namespace

std::uint8_t lanewise::to_small_float(const Conversion& how, float value) {
  if (how.to == Type::f8_e8m0) return std::bit_cast<std::uint32_t>(value) >> 23 & 0xFF;
  const Format format = format_of(how.to);
  if (std::isnan(value)) return how.saturates ? 0 : format.nan;
  unsigned bits = rounded_magnitude(how, value);
  if (bits == format.overflow && how.saturates) bits = format.largest;
  // hifloat8_t has one zero.
  const bool has_sign = std::signbit(value) && (bits != 0 || how.to != Type::hif8);
  return bits | (has_sign ? format.sign : 0);
}

float small_float_value(Type type, uint8_t bits) {
  if (type == Type::f8_e8m0) return bits == 0xFF ? kNan : std::ldexp(1.0F, bits - 127);
  const Format format = format_of(type);
  const unsigned size = bits & (format.sign - 1);
  const bool is_nan = type == Type::hif8
                          ? bits == format.nan
                          : size > format.overflow || (size != 0 && size == format.nan);
  if (is_nan) return kNan;
  const bool is_infinite = size == format.overflow && size != format.largest;
  const float value = is_infinite ? kInfinity : magnitude(type, size);
  return (bits & format.sign) != 0 ? -value : value;
}

uint8_t nearest_small_float(Type type, float value) {
  const RoundMode mode = type == Type::hif8 ? RoundMode::CAST_ROUND : RoundMode::CAST_RINT;
  return lanewise::to_small_float({Type::f32, type, mode, false}, value);
}

}  // namespace tilecast_sim
