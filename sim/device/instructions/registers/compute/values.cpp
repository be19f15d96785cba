#include "sim/device/instructions/registers/compute/values.h"

#include <cmath>
#include <cstring>
#include <limits>
#include <optional>
#include <tuple>

#include "sim/device/instructions/vector/conversions.h"
#include "sim/device/instructions/vector/elements.h"
#include "sim/device/instructions/vector/halves.h"
#include "sim/device/instructions/vector/loops.h"

namespace tilecast_sim::reg {
namespace {

using AscendC::CMPMODE;

/// `each` takes the three operands' elements.
template <class T, class Each>
void for_lanes(const Operands& operands, std::size_t count, void* to, Each each) {
  const auto* a = static_cast<const T*>(operands.a);
  const auto* b = static_cast<const T*>(operands.b);
  const auto* old = static_cast<const T*>(operands.old);
  auto* __restrict out = static_cast<T*>(to);
  for (std::size_t i = 0; i < count; ++i) out[i] = static_cast<T>(each(a[i], b[i], old[i]));
}

void compute_bits(Lane lane, const Operands& operands, std::size_t bytes, void* to) {
  using T = std::uint64_t;
  const auto run = [&](auto each) { for_lanes<T>(operands, bytes / sizeof(T), to, each); };
  if (lane == Lane::bit_and) return run([](T a, T b, T) { return a & b; });
  if (lane == Lane::bit_or) return run([](T a, T b, T) { return a | b; });
  if (lane == Lane::bit_xor) return run([](T a, T b, T) { return a ^ b; });
  run([](T a, T, T) { return ~a; });
}

/// Returns false for an operation that never saturates. Few kernels ask for this.
template <class T>
bool compute_saturating(Lane lane, const Operands& operands, std::size_t count, void* to) {
  if (lane != Lane::add && lane != Lane::subtract && lane != Lane::multiply) return false;
  using Limits = std::numeric_limits<T>;
  // A double holds every result that is in range exactly.
  for_lanes<T>(operands, count, to, [lane](double a, double b, T) {
    const double exact = lane == Lane::add ? a + b : lane == Lane::subtract ? a - b : a * b;
    return std::clamp<double>(exact, Limits::min(), Limits::max());
  });
  return true;
}

template <class T>
void compute_integers(Lane lane, const Operands& operands, std::size_t count, void* to) {
  using U =
      std::common_type_t<std::make_unsigned_t<T>, unsigned>;  // It wraps, and is not promoted.
  constexpr U kBits = 8 * sizeof(T);
  const auto run = [&](auto each) { for_lanes<T>(operands, count, to, each); };
  const auto size_of = [](T a) { return a > 0 ? U(a) : 0 - U(a); };
  switch (lane) {
    case Lane::add:
      return run([](U a, U b, T) { return a + b; });
    case Lane::subtract:
      return run([](U a, U b, T) { return a - b; });
    case Lane::multiply:
      return run([](U a, U b, T) { return a * b; });
    case Lane::add_product:
      return run([](U a, U b, U old) { return old + a * b; });
    case Lane::divide:
      // The manual gives no quotient for a zero divisor. This one has all bits set.
      return run([](T a, T b, T) {
        if (std::is_signed_v<T> && b == T(-1)) return 0 - U(a);
        return b == 0 ? ~U{} : U(a / b);
      });
    case Lane::maximum:
      return run([](T a, T b, T) { return a > b ? a : b; });
    case Lane::minimum:
      return run([](T a, T b, T) { return a < b ? a : b; });
    case Lane::absolute:
      return run([=](T a, T, T) { return size_of(a); });
    case Lane::distance:
      return run([=](U a, U b, T) { return size_of(T(a - b)); });
    case Lane::negate:
      return run([](U a, T, T) { return 0 - a; });
    case Lane::relu:
      return run([](T a, T, T) { return a > 0 ? a : T{}; });
    case Lane::shift_left:
      return run([](U a, U b, T) { return b < kBits ? a << b : 0; });
    default:
      return run([](T a, U b, T) { return b < kBits ? a >> b : a >> (kBits - 1) >> 1; });
  }
}

/// Of 16-bit floats, rounded to odd, so that rounding it again is the same as rounding once.
float fused_for_narrowing(double a, double b, double addend) {
  const double product = a * b;
  const double sum = product + addend;
  const double part = sum - product;
  const auto nearest = static_cast<float>(sum);
  const double lost = (sum - nearest) + ((product - (sum - part)) + (addend - part));
  const auto bits = std::bit_cast<std::uint32_t>(nearest);
  if (!(lost < 0 || lost > 0) || !std::isfinite(nearest)) return nearest;
  return std::bit_cast<float>((bits - ((lost < 0) == std::signbit(nearest) ? 0 : 1)) | 1);
}

std::optional<lanewise::Op> tensor_operation(Lane lane) {
  using lanewise::Op;
  // clang-format off
  switch (lane) {
    case Lane::add: return Op::add;
    case Lane::subtract: return Op::subtract;
    case Lane::multiply: return Op::multiply;
    case Lane::divide: return Op::divide;
    case Lane::maximum: return Op::maximum;
    case Lane::minimum: return Op::minimum;
    case Lane::absolute: return Op::absolute;
    case Lane::relu: return Op::relu;
    case Lane::leaky_relu: return Op::leaky_relu;
    case Lane::exp: return Op::exp;
    case Lane::log: return Op::log;
    case Lane::sqrt: return Op::sqrt;
    default: return std::nullopt;
  }
  // clang-format on
}

void compute_floats(Lane lane, Operands operands, std::size_t count, bool is_narrow, float* to) {
  if (const auto op = tensor_operation(lane)) {
    return lanewise::loop_for<float>(*op, false)(to, static_cast<const float*>(operands.a),
                                                 static_cast<const float*>(operands.b), to, count);
  }
  const auto run = [&](auto each) { for_lanes<float>(operands, count, to, each); };
  switch (lane) {
    case Lane::negate:
      return run([](float a, float, float) { return -a; });
    case Lane::distance:
      return run([](float a, float b, float) { return std::fabs(a - b); });
    case Lane::log2:
      return run([](float a, float, float) { return std::log2(a); });
    case Lane::log10:
      return run([](float a, float, float) { return std::log10(a); });
    default:
      if (lane == Lane::scale_and_add) std::swap(operands.b, operands.old);
      if (is_narrow) return run(fused_for_narrowing);
      return run([](float a, float b, float addend) { return std::fma(a, b, addend); });
  }
}

/// Smith's method, which does not overflow early.
std::pair<float, float> complex_quotient(float a, float b, float c, float d) {
  if (c == 0 && d == 0) return {a / std::fabs(c), b / std::fabs(d)};
  if (!(std::fabs(c) >= std::fabs(d))) std::tie(a, b, c, d) = std::tuple(b, -a, d, -c);
  const float ratio = d / c;
  const float scale = 1 / (c + d * ratio);
  return {(a + b * ratio) * scale, (b - a * ratio) * scale};
}

/// A product or a quotient. `count` is of parts.
void compute_complex(Lane lane, const float* x, const float* y, std::size_t count, float* to) {
  for (std::size_t i = 0; i < count; i += 2) {
    std::tie(to[i], to[i + 1]) =
        lane == Lane::divide
            ? complex_quotient(x[i], x[i + 1], y[i], y[i + 1])
            : std::pair(x[i] * y[i] - x[i + 1] * y[i + 1], x[i + 1] * y[i] + x[i] * y[i + 1]);
  }
}

/// For half or float. `to` may be `from`.
const void* without_subnormals(Type type, const void* from, std::size_t count, void* to) {
  const auto flush = [&]<class T>(T exponent) {
    constexpr T kSign = T{1} << (8 * sizeof(T) - 1);
    for (std::size_t i = 0; i < count; ++i) {
      const T bits = static_cast<const T*>(from)[i];
      static_cast<T*>(to)[i] = (bits & exponent) == 0 ? bits & kSign : bits;
    }
  };
  type == Type::f16 ? flush(std::uint16_t{0x7C00}) : flush(std::uint32_t{0x7F800000});
  return to;
}

bool flushes_by_default(Lane lane) {
  return lane == Lane::divide || (lane >= Lane::exp && lane <= Lane::sqrt);
}

void compute_floating(const Form& form, Lane lane, const Operands& operands, bool saturates,
                      void* to) {
  const bool is_complex = lanewise::is_complex(form.type);
  const Type type = is_complex ? lanewise::part_of(form.type) : form.type;
  const std::size_t count = std::size_t{lane_count(form)} * (is_complex ? 2 : 1);
  const bool flushes = flushes_by_default(lane) && !form.keeps_subnormals;
  std::array<Elements, 2> flushed;
  alignas(32) std::array<Floats, 4> room;
  const auto read = [&](const void* from, std::size_t place) {
    if (flushes) from = without_subnormals(type, from, count, &flushed[place]);
    return as_floats(type, from, count, room[place]);
  };
  const float* a = read(operands.a, 0);
  const float* b = operands.b == operands.a ? a : read(operands.b, 1);
  const float* old = operands.old == operands.a ? a : as_floats(type, operands.old, count, room[2]);
  float* result = type == Type::f32 ? static_cast<float*>(to) : room[3].data();
  if (is_complex && (lane == Lane::multiply || lane == Lane::divide)) {
    compute_complex(lane, a, b, count, result);
  } else {
    compute_floats(lane, {a, b, old}, count, type != Type::f32, result);
  }
  if (type != Type::f32) round_floats(type, result, count, saturates, to);
  if (flushes) without_subnormals(type, to, count, to);
}

/// Writes 1 or 0 to each lane of `Flag`.
template <class T, class Flag>
void compare_lanes(CMPMODE mode, const void* left, const void* right, std::size_t count, Flag* to) {
  const auto* a = static_cast<const T*>(left);
  const auto* b = static_cast<const T*>(right);
  if (mode == CMPMODE::GT || mode == CMPMODE::GE) std::swap(a, b);
  const auto run = [&](auto holds) {
    Flag* __restrict out = to;
    for (std::size_t i = 0; i < count; ++i) out[i] = holds(a[i], b[i]) ? 1 : 0;
  };
  if (mode == CMPMODE::EQ) return run([](T x, T y) { return x == y; });
  if (mode == CMPMODE::NE) return run([](T x, T y) { return x != y; });
  if (mode == CMPMODE::LT || mode == CMPMODE::GT) return run([](T x, T y) { return x < y; });
  run([](T x, T y) { return x <= y; });
}

}  // namespace

void compute_values(const Form& form, Lane lane, const Operands& operands, Saturation saturation,
                    void* to) {
  if (lane >= Lane::bit_and)
    return compute_bits(lane, operands, std::size_t{kBytes} * form.registers, to);
  if (is_floating(form.type))
    return compute_floating(form, lane, operands, saturation.of_halves, to);
  with_integer(form.type, form.element_bytes, [&]<class T>(T) {
    // 64-bit arithmetic is built from instructions with a carry, which never saturate.
    if constexpr (sizeof(T) < 8) {
      if (saturation.of_integers && compute_saturating<T>(lane, operands, lane_count(form), to))
        return;
    }
    compute_integers<T>(lane, operands, lane_count(form), to);
  });
}

Bits compare_values(const Form& form, CMPMODE mode, const void* a, const void* b) {
  const std::size_t count = lane_count(form);
  Elements flags;
  if (is_floating(form.type)) {
    alignas(32) std::array<Floats, 2> room;
    a = as_floats(form.type, a, count, room[0]);
    b = as_floats(form.type, b, count, room[1]);
    form.type == Type::f32 ? compare_lanes<float>(mode, a, b, count, flags.as<std::uint32_t>())
                           : compare_lanes<float>(mode, a, b, count, flags.as<std::uint16_t>());
  } else if (form.registers == 2) {
    auto* to = flags.as<std::uint32_t>();
    form.type == Type::i64 ? compare_lanes<std::int64_t>(mode, a, b, count, to)
                           : compare_lanes<std::uint64_t>(mode, a, b, count, to);
  } else {
    with_integer(form.type, form.element_bytes,
                 [&]<class T>(T) { compare_lanes<T>(mode, a, b, count, flags.as<T>()); });
  }
  return gather_bits(&flags);
}

const float* as_floats(Type type, const void* from, std::size_t count, Floats& room) {
  if (type == Type::f32) return static_cast<const float*>(from);
  lanewise::convert({type, Type::f32, AscendC::RoundMode::CAST_NONE}, from, room.data(), count);
  return room.data();
}

void round_floats(Type type, const float* from, std::size_t count, bool saturates, void* to) {
  if (type == Type::f32) {
    std::memcpy(to, from, count * sizeof(float));
    return;
  }
  const bool is_half = type == Type::f16;
  lanewise::convert({Type::f32, type, AscendC::RoundMode::CAST_RINT, is_half && saturates}, from,
                    to, count);
  if (is_half && !saturates) lanewise::unify_nans(static_cast<std::uint16_t*>(to), count);
}

}  // namespace tilecast_sim::reg
