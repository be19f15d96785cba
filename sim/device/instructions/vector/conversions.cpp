#include "sim/device/instructions/vector/conversions.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "sim/device/instructions/types.h"
#include "sim/device/instructions/vector/halves.h"
#include "sim/device/instructions/vector/pieces.h"

namespace tilecast_sim::lanewise {
namespace {

using AscendC::RoundMode;

std::uint32_t as_bits(float value) { return std::bit_cast<std::uint32_t>(value); }
bool is_nearest_even(RoundMode mode) {
  return mode == RoundMode::CAST_NONE || mode == RoundMode::CAST_RINT;
}

template <class From, class To, class Lane>
void map(const void* from, void* to, std::size_t count, Lane lane) {
  const auto* __restrict in = static_cast<const From*>(from);
  auto* __restrict out = static_cast<To*>(to);
  for (std::size_t i = 0; i < count; ++i) out[i] = static_cast<To>(lane(in[i]));
}

constexpr auto kAsIs = [](auto value) { return value; };

/// Exact, but for int32_t.
void to_floats(const Conversion& how, const void* from, float* to, std::size_t count) {
  switch (how.from) {
    case Type::i4:
      for (std::size_t i = 0; i < count; ++i)
        to[i] = Int4(static_cast<const std::uint8_t*>(from)[i / 2] >> i % 2 * 4);
      return;
    case Type::i8:
      return map<std::int8_t, float>(from, to, count, kAsIs);
    case Type::u8:
      return map<std::uint8_t, float>(from, to, count, kAsIs);
    case Type::i16:
      return map<std::int16_t, float>(from, to, count, kAsIs);
    case Type::i32:
      return map<std::int32_t, float>(from, to, count, [scale = how.scale](std::int32_t value) {
        return static_cast<float>(value) * scale;
      });
    case Type::bf16:
      return map<std::uint16_t, std::uint32_t>(from, to, count,
                                               [](std::uint32_t bits) { return bits << 16; });
    case Type::f16:
      return half_conversions().widen(static_cast<const std::uint16_t*>(from), to, count);
    default:
      refuse_type("Cast", how.from);
  }
}

/// Plain arithmetic, since the baseline x86 has no vector instruction for rounding.
float nearest_whole(float value) {
  const float size = std::fabs(value);
  return std::copysign(size < 0x1p23F ? size + 0x1p23F - 0x1p23F : size, value);
}

float whole_below(float value) {
  const float nearest = nearest_whole(value);
  return nearest - (nearest > value ? 1.0F : 0.0F);
}

/// Zero comes out positive.
void round_to_whole(RoundMode mode, const float* from, float* to, std::size_t count) {
  const auto apply = [&](auto lane) {
    map<float, float>(from, to, count, [lane](float x) { return lane(x) + 0.0F; });
  };
  switch (mode) {
    case RoundMode::CAST_FLOOR:
      return apply([](float x) { return whole_below(x); });
    case RoundMode::CAST_CEIL:
      return apply([](float x) { return -whole_below(-x); });
    case RoundMode::CAST_TRUNC:
      return apply([](float x) { return std::copysign(whole_below(std::fabs(x)), x); });
    case RoundMode::CAST_ROUND:
      return apply([](float x) {
        const float below = whole_below(std::fabs(x));
        return std::copysign(below + (std::fabs(x) - below >= 0.5F ? 1.0F : 0.0F), x);
      });
    default:
      return apply([](float x) { return nearest_whole(x); });
  }
}

std::uint64_t low_bits_of(float whole) {
  if (!std::isfinite(whole)) return 0;
  const auto size = static_cast<std::uint64_t>(std::fmod(std::fabs(whole), 0x1p64F));
  return whole < 0 ? 0 - size : size;
}

template <class T, T most = std::numeric_limits<T>::max()>
void to_integers(const float* whole, void* to, std::size_t count, bool saturates) {
  if (!saturates) return map<float, T>(whole, to, count, [](float x) { return low_bits_of(x); });
  using Wide = std::conditional_t<sizeof(T) == 8, std::int64_t, std::int32_t>;
  static constexpr auto kMost = static_cast<float>(most);  // Rounded up, for 32 bits and more.
  static constexpr auto kLeast = static_cast<float>(std::is_signed_v<T> ? -most - 1 : 0);
  map<float, T>(whole, to, count, [](float x) {
    const float number = std::isnan(x) ? 0.0F : x;
    const float raised = number > kLeast ? number : kLeast;
    if constexpr (sizeof(T) < 4) {
      return static_cast<Wide>(raised < kMost ? raised : kMost);
    } else {
      return static_cast<Wide>(raised < kMost ? raised : 0.0F) | (raised < kMost ? 0 : most);
    }
  });
}

void to_nibbles(const float* whole, std::uint8_t* to, std::size_t count, bool saturates) {
  Piece<std::uint8_t> bytes;
  to_integers<std::int8_t, 7>(whole, bytes.data(), count, saturates);
  for (std::size_t i = 0; i < count / 2; ++i) to[i] = (bytes[2 * i] & 15) | bytes[2 * i + 1] << 4;
}

void to_halves(RoundMode mode, const float* from, std::uint16_t* to, std::size_t count) {
  const HalfConversions& halves = half_conversions();
  alignas(32) Piece<float> other;
  if (mode == RoundMode::CAST_ROUND) {
    // Setting a float's last bit moves it off a tie, away from zero, and never across one.
    map<std::uint32_t, std::uint32_t>(from, other.data(), count, [](std::uint32_t bits) {
      return bits | ((bits & 0x7FFFFFFF) == 0x7F800000 ? 0 : 1);
    });
    return halves.narrow(other.data(), to, count);
  }
  halves.narrow(from, to, count);
  if (is_nearest_even(mode)) return;
  halves.widen(to, other.data(), count);
  const int up = mode == RoundMode::CAST_CEIL ? 1 : 0;
  const int down = mode == RoundMode::CAST_FLOOR ? 1 : 0;
  const int odd = mode == RoundMode::CAST_ODD ? 1 : 0;
  for (std::size_t i = 0; i < count; ++i) {
    const int is_over = std::fabs(other[i]) > std::fabs(from[i]) ? 1 : 0;
    const int is_inexact = is_over | (std::fabs(other[i]) < std::fabs(from[i]) ? 1 : 0);
    to[i] = (to[i] - is_over + (is_inexact & (from[i] < 0 ? down : up))) | (is_inexact & odd);
  }
}

/// What to add to a magnitude before dropping the bits below `unit`. For ties to even, also add
/// the last bit that is kept.
std::uint64_t rounding_bias(RoundMode mode, bool is_negative, std::uint64_t unit) {
  if (is_nearest_even(mode)) return unit / 2 - 1;
  if (mode == RoundMode::CAST_ROUND) return unit / 2;
  return mode == (is_negative ? RoundMode::CAST_FLOOR : RoundMode::CAST_CEIL) ? unit - 1 : 0;
}

void to_bfloats(RoundMode mode, const float* from, void* to, std::size_t count) {
  const auto positive = static_cast<std::uint32_t>(rounding_bias(mode, false, 1 << 16));
  const auto negative = static_cast<std::uint32_t>(rounding_bias(mode, true, 1 << 16));
  const std::uint32_t even = is_nearest_even(mode) ? 1 : 0;
  map<float, std::uint16_t>(from, to, count, [=](float x) {
    const std::uint32_t bits = as_bits(x);
    const std::uint32_t rounded = bits + (x < 0 ? negative : positive) + (bits >> 16 & even);
    return (std::isnan(x) ? bits | 0x400000 : rounded) >> 16;
  });
}

/// The casts that kernels make most, to 8 and 16 bits. Clamping first keeps the rounding short.
template <class T>
void to_nearest_small(const float* from, void* to, std::size_t count) {
  constexpr float kShifter = 0x1.8p23F;  // Its last place is 1, and its low bits are zero.
  constexpr float kLeast = std::numeric_limits<T>::min();
  constexpr float kMost = std::numeric_limits<T>::max();
  map<float, T>(from, to, count, [](float x) {
    const float number = std::isnan(x) ? 0.0F : x;
    const float raised = number > kLeast ? number : kLeast;
    return as_bits((raised < kMost ? raised : kMost) + kShifter);
  });
}

void from_floats(const Conversion& how, const float* from, void* to, std::size_t count) {
  auto* words = static_cast<std::uint16_t*>(to);
  if (how.to == Type::f16 || how.to == Type::bf16) {
    if (how.to == Type::f16) {
      to_halves(how.mode, from, words, count);
    } else {
      to_bfloats(how.mode, from, to, count);
    }
    if (how.saturates) saturate(words, count, how.to == Type::f16 ? 0x7C00 : 0x7F80);
    return;
  }
  if (how.to == Type::f32) return round_to_whole(how.mode, from, static_cast<float*>(to), count);
  if (how.saturates && is_nearest_even(how.mode)) {
    if (how.to == Type::i8) return to_nearest_small<std::int8_t>(from, to, count);
    if (how.to == Type::u8) return to_nearest_small<std::uint8_t>(from, to, count);
    if (how.to == Type::i16) return to_nearest_small<std::int16_t>(from, to, count);
  }
  alignas(32) Piece<float> whole;
  round_to_whole(how.mode, from, whole.data(), count);
  switch (how.to) {
    case Type::i4:
      return to_nibbles(whole.data(), static_cast<std::uint8_t*>(to), count, how.saturates);
    case Type::i8:
      return to_integers<std::int8_t>(whole.data(), to, count, how.saturates);
    case Type::u8:
      return to_integers<std::uint8_t>(whole.data(), to, count, how.saturates);
    case Type::i16:
      return to_integers<std::int16_t>(whole.data(), to, count, how.saturates);
    case Type::i32:
      return to_integers<std::int32_t>(whole.data(), to, count, how.saturates);
    case Type::i64:
      return to_integers<std::int64_t>(whole.data(), to, count, how.saturates);
    default:
      refuse_type("Cast", how.to);
  }
}

float rounded_float(std::int64_t value, RoundMode mode) {
  const bool is_negative = value < 0;
  auto size = static_cast<std::uint64_t>(value);
  if (is_negative) size = 0 - size;
  const int dropped = static_cast<int>(std::bit_width(size)) - std::numeric_limits<float>::digits;
  if (dropped <= 0) return static_cast<float>(value);
  size = (size + rounding_bias(mode, is_negative, 1ULL << dropped)) >> dropped << dropped;
  return is_negative ? -static_cast<float>(size) : static_cast<float>(size);
}

/// From int32_t or int64_t. `Half` is the integer of half the width.
template <class From, class Half>
void from_wide_integers(const Conversion& how, const void* from, void* to, std::size_t count) {
  if (how.to == Type::i64) return map<From, std::int64_t>(from, to, count, kAsIs);
  if (how.to == Type::f32) {
    if (is_nearest_even(how.mode)) return map<From, float>(from, to, count, kAsIs);
    return map<From, float>(from, to, count,
                            [&](From value) { return rounded_float(value, how.mode); });
  }
  if (!how.saturates) return map<From, Half>(from, to, count, kAsIs);
  using Limits = std::numeric_limits<Half>;
  map<From, Half>(from, to, count,
                  [](From value) { return std::clamp<From>(value, Limits::min(), Limits::max()); });
}

}  // namespace

void convert(const Conversion& how, const void* from, void* to, std::size_t count) {
  if (convert_rare_pair(how, from, to, count)) return;
  if (how.from == Type::f32) return from_floats(how, static_cast<const float*>(from), to, count);
  if (how.from == Type::i64)
    return from_wide_integers<std::int64_t, std::int32_t>(how, from, to, count);
  if (how.from == Type::i32 && how.to != Type::f16)
    return from_wide_integers<std::int32_t, std::int16_t>(how, from, to, count);
  if (how.to == Type::f32) return to_floats(how, from, static_cast<float*>(to), count);
  alignas(32) Piece<float> floats;
  to_floats(how, from, floats.data(), count);
  from_floats(how, floats.data(), to, count);
}

}  // namespace tilecast_sim::lanewise
