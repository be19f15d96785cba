#include "sim/device/instructions/vector/loops.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace tilecast_sim::lanewise {
namespace {

/// `Lane` is a lambda of one, two or three elements.
template <class T, class Lane>
Loop<T> loop(Lane /*lane*/) {
  return [](T* to, const T* a, const T* b, const T* old, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      if constexpr (std::is_invocable_v<Lane, T>) {
        to[i] = static_cast<T>(Lane()(a[i]));
      } else if constexpr (std::is_invocable_v<Lane, T, T>) {
        to[i] = static_cast<T>(Lane()(a[i], b[i]));
      } else {
        to[i] = static_cast<T>(Lane()(a[i], b[i], old[i]));
      }
    }
  };
}

/// NaN wins, and +0 is greater than -0.
float greater_of(float a, float b) {
  const float one = a > b ? a : b;
  const float other = b > a ? b : a;
  const auto both = std::bit_cast<std::uint32_t>(one) & std::bit_cast<std::uint32_t>(other);
  return std::isunordered(a, b) ? a + b : std::bit_cast<float>(both);
}

template <class T>
T relu(T value) {
  return value <= 0 ? 0 : value;
}

Loop<float> float_loop(Op op) {
  using T = float;
  switch (op) {
    case Op::add:
      return loop<T>([](T a, T b) { return a + b; });
    case Op::subtract:
      return loop<T>([](T a, T b) { return a - b; });
    case Op::multiply:
      return loop<T>([](T a, T b) { return a * b; });
    case Op::divide:
      return loop<T>([](T a, T b) { return a / b; });
    case Op::maximum:
      return loop<T>([](T a, T b) { return greater_of(a, b); });
    case Op::minimum:
      return loop<T>([](T a, T b) { return -greater_of(-a, -b); });
    case Op::absolute:
      return loop<T>([](T a) { return std::fabs(a); });
    case Op::exp:
      return loop<T>([](T a) { return std::exp(a); });
    case Op::log:
      return loop<T>([](T a) { return std::log(a); });
    case Op::sqrt:
      return loop<T>([](T a) { return std::sqrt(a); });
    case Op::rsqrt:
      return loop<T>([](T a) { return 1 / std::sqrt(a); });
    case Op::reciprocal:
      return loop<T>([](T a) { return 1 / a; });
    case Op::relu:
      return loop<T>([](T a) { return relu(a); });
    case Op::leaky_relu:
      return loop<T>([](T a, T b) { return a * (std::signbit(a) ? b : 1); });
    case Op::add_relu:
      return loop<T>([](T a, T b) { return relu(a + b); });
    case Op::subtract_relu:
      return loop<T>([](T a, T b) { return relu(a - b); });
    case Op::add_product:
      return loop<T>([](T a, T b, T old) { return old + a * b; });
    case Op::scale_and_add:
      return loop<T>([](T a, T b, T old) { return old * a + b; });
    case Op::scale_and_add_relu:
      return loop<T>([](T a, T b, T old) { return relu(old * a + b); });
    default:
      return nullptr;
  }
}

/// Holds any sum, product or shift of two T.
template <class T>
using Wide = std::conditional_t<sizeof(T) == 2, std::int32_t, std::int64_t>;

template <class T, bool saturates>
T fit(Wide<T> value) {
  using Limits = std::numeric_limits<T>;
  return static_cast<T>(saturates ? std::clamp<Wide<T>>(value, Limits::min(), Limits::max())
                                  : value);
}

template <class T, bool saturates>
Loop<T> overflowing_loop(Op op) {
  using W = Wide<T>;
  switch (op) {
    case Op::add:
      return loop<T>([](W a, W b) { return fit<T, saturates>(a + b); });
    case Op::subtract:
      return loop<T>([](W a, W b) { return fit<T, saturates>(a - b); });
    case Op::multiply:
      return loop<T>([](W a, W b) { return fit<T, saturates>(a * b); });
    default:
      break;
  }
  if constexpr (sizeof(T) == 2) {
    if (op == Op::add_relu) return loop<T>([](W a, W b) { return relu(fit<T, saturates>(a + b)); });
    if (op == Op::subtract_relu)
      return loop<T>([](W a, W b) { return relu(fit<T, saturates>(a - b)); });
  }
  return nullptr;
}

/// All lanes shift alike, and hosts have vector shifts only for that.
template <class T, bool is_left>
void shift(T* to, const T* a, const T* b, const T* /*old*/, std::size_t count) {
  constexpr int kWidth = 8 * sizeof(T);
  const int places = std::min<int>(b[0], kWidth - 1);
  const T kept = static_cast<int>(b[0]) == kWidth && (is_left || std::is_unsigned_v<T>)
                     ? 0
                     : static_cast<T>(-1);
  for (std::size_t i = 0; i < count; ++i)
    to[i] = static_cast<T>(is_left ? a[i] << places : a[i] >> places) & kept;
}

template <class T>
Loop<T> signed_loop(Op op, bool saturates) {
  switch (op) {
    case Op::maximum:
      return loop<T>([](T a, T b) { return std::max(a, b); });
    case Op::minimum:
      return loop<T>([](T a, T b) { return std::min(a, b); });
    case Op::relu:
      return loop<T>([](T a) { return relu(a); });
    case Op::absolute:
      return loop<T>([](Wide<T> a) { return std::abs(a); });
    case Op::add_product:
      return loop<T>([](Wide<T> a, Wide<T> b, Wide<T> old) { return old + a * b; });
    case Op::shift_left:
      return shift<T, true>;
    case Op::shift_right:
      return shift<T, false>;
    case Op::shift_right_rounding:
      return loop<T>([](Wide<T> a, Wide<T> b) { return (a + (Wide<T>{1} << b >> 1)) >> b; });
    default:
      return saturates ? overflowing_loop<T, true>(op) : overflowing_loop<T, false>(op);
  }
}

template <class T>
Loop<T> unsigned_loop(Op op) {
  if constexpr (sizeof(T) == 2) {
    if (op == Op::bit_and) return loop<T>([](T a, T b) { return a & b; });
    if (op == Op::bit_or) return loop<T>([](T a, T b) { return a | b; });
  }
  if (op == Op::bit_not) return loop<T>([](T a) { return ~a; });
  if (op == Op::add_product)
    return loop<T>([](std::uint32_t a, std::uint32_t b, T old) { return old + a * b; });
  // Only signed shifts round.
  return op == Op::shift_left ? shift<T, true> : shift<T, false>;
}

}  // namespace

template <class T>
Loop<T> loop_for(Op op, [[maybe_unused]] bool saturates) {
  if constexpr (std::is_same_v<T, float>) {
    return float_loop(op);
  } else if constexpr (sizeof(T) == 1) {
    if (op == Op::absolute) return loop<T>([](T a) { return std::abs(a); });
    return op == Op::bit_not ? loop<T>([](T a) { return ~a; }) : nullptr;
  } else if constexpr (std::is_signed_v<T>) {
    return signed_loop<T>(op, saturates);
  } else {
    return unsigned_loop<T>(op);
  }
}

template Loop<float> loop_for(Op, bool);
template Loop<std::int8_t> loop_for(Op, bool);
template Loop<std::int16_t> loop_for(Op, bool);
template Loop<std::uint16_t> loop_for(Op, bool);
template Loop<std::int32_t> loop_for(Op, bool);
template Loop<std::uint32_t> loop_for(Op, bool);

}  // namespace tilecast_sim::lanewise
