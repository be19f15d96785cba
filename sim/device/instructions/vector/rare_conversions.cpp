// The casts that only Ascend 950 has, one element at a time.
#include <algorithm>
#include <cmath>

#include "sim/device/instructions/types.h"
#include "sim/device/instructions/vector/elements.h"
#include "sim/device/instructions/vector/pieces.h"
#include "sim/device/instructions/vector/small_floats.h"

namespace tilecast_sim::lanewise {
namespace {

bool is_nibble(Type type) { return element_width(type) == 4; }

void from_small_floats(const Conversion& how, const std::uint8_t* from, void* to,
                       std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint8_t bits = is_nibble(how.from) ? from[i / 2] >> i % 2 * 4 & 15 : from[i];
    store_real(how.to, to, i, small_float_value(how.from, bits));
  }
}

void to_small_floats(const Conversion& how, const void* from, std::uint8_t* to, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint8_t bits = to_small_float(how, static_cast<float>(load_real(how.from, from, i)));
    if (!is_nibble(how.to)) {
      to[i] = bits;
    } else {
      to[i / 2] = i % 2 == 0 ? bits : to[i / 2] | bits << 4;
    }
  }
}

/// A wider result takes the sign's bits, even if it is unsigned.
void between_integers(const Conversion& how, const void* from, void* to, std::size_t count) {
  const bool saturates = how.saturates && element_width(how.to) <= element_width(how.from);
  for (std::size_t i = 0; i < count; ++i)
    store_whole(how.to, to, i, load_whole(how.from, from, i), saturates);
}

/// Takes the nearest, and then its neighbour if the mode prefers that.
void store_rounded(const Conversion& how, std::byte* to, long double exact) {
  using AscendC::RoundMode;
  std::uint64_t bits = 0;
  store_real(how.to, &bits, 0, static_cast<double>(exact));
  const long double nearest = load_real(how.to, &bits, 0);
  if (how.mode != RoundMode::CAST_RINT && std::islessgreater(nearest, exact)) {
    const std::uint64_t below = bits - (std::fabs(nearest) > std::fabs(exact) ? 1 : 0);
    const std::uint64_t above = below + 1;
    const long double sum = 0.0L + load_real(how.to, &below, 0) + load_real(how.to, &above, 0);
    if (how.mode != RoundMode::CAST_ROUND) {
      bits = how.mode == (exact < 0 ? RoundMode::CAST_FLOOR : RoundMode::CAST_CEIL) ? above : below;
    } else if (2 * exact == sum) {
      bits = above;
    }
  }
  store_real(how.to, to, 0, load_real(how.to, &bits, 0), how.saturates);
}

/// To integers they go toward zero.
void from_doubles(const Conversion& how, const void* from, void* to, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    const double value = load_real(Type::f64, from, i);
    if (is_integer(how.to)) {
      const double finite = std::isnan(value) ? 0 : std::clamp(value, -0x1p126, 0x1p126);
      store_whole(how.to, to, i, static_cast<Whole>(finite), how.saturates);
    } else {
      store_rounded(how, static_cast<std::byte*>(to) + i * element_width(how.to) / 8, value);
    }
  }
}

void between_complex(Conversion how, const std::byte* from, std::byte* to, std::size_t count) {
  how.from = part_of(how.from);
  how.to = part_of(how.to);
  for_each_piece(2 * count, [&](std::size_t first, std::size_t parts) {
    convert(how, from + first * element_width(how.from) / 8, to + first * element_width(how.to) / 8,
            parts);
  });
}

}  // namespace

bool convert_rare_pair(const Conversion& how, const void* from, void* to, std::size_t count) {
  const bool has_own_loop = (how.from == Type::i64 && how.to == Type::i32) ||
                            (how.from == Type::i32 && (how.to == Type::i16 || how.to == Type::i64));
  if (is_small_float(how.from)) {
    from_small_floats(how, static_cast<const std::uint8_t*>(from), to, count);
  } else if (is_small_float(how.to)) {
    to_small_floats(how, from, static_cast<std::uint8_t*>(to), count);
  } else if (is_complex(how.from)) {
    between_complex(how, static_cast<const std::byte*>(from), static_cast<std::byte*>(to), count);
  } else if (how.from == Type::f64) {
    from_doubles(how, from, to, count);
  } else if (how.to == Type::f64) {
    for (std::size_t i = 0; i < count; ++i)
      store_rounded(how, static_cast<std::byte*>(to) + 8 * i,
                    static_cast<long double>(load_whole(how.from, from, i)));
  } else if (is_integer(how.from) && is_integer(how.to) && !has_own_loop && !is_nibble(how.from) &&
             !is_nibble(how.to)) {
    between_integers(how, from, to, count);
  } else {
    return false;
  }
  return true;
}

}  // namespace tilecast_sim::lanewise
