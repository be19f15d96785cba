#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace Ops {
namespace Base {

// As in CANN, a divisor of 0 leaves the value alone, and an alignment of 0 gives 0.

template <typename T>
typename std::enable_if<std::is_integral<T>::value, T>::type FloorDiv(T value, T divisor) {
  if (divisor != 0) value /= divisor;
  return value;
}

template <typename T>
typename std::enable_if<std::is_integral<T>::value, T>::type CeilDiv(T value, T divisor) {
  const bool rounded_down = divisor != 0 && value % divisor != 0 && (value > 0) == (divisor > 0);
  return static_cast<T>(FloorDiv(value, divisor) + rounded_down);
}

template <typename T>
typename std::enable_if<std::is_integral<T>::value, T>::type FloorAlign(T value, T unit) {
  return static_cast<T>(FloorDiv(value, unit) * unit);
}

/// Saturates.
template <typename T>
typename std::enable_if<std::is_integral<T>::value, T>::type CeilAlign(T value, T unit) {
  T aligned;
  return __builtin_mul_overflow(CeilDiv(value, unit), unit, &aligned)
             ? std::numeric_limits<T>::max()
             : aligned;
}

template <typename T>
typename std::enable_if<std::is_floating_point<T>::value, bool>::type IsFloatEqual(T a, T b) {
  return a == b || std::fabs(a - b) <= std::numeric_limits<T>::epsilon();
}

/// The largest power of two that is not above `value`, or 1.
inline uint64_t LastPow2(uint64_t value) {
  return uint64_t{1} << (63 - __builtin_clzll(value | 1));
}

/// Parts of one length, and a last one that may be shorter.
struct SplitResult {
  int32_t splitCount = 0;
  int64_t splitFactor = 0;
  int64_t splitTailFactor = 0;
};

/// Into at most `parts`.
inline bool SplitIntoEqualByParts(int64_t length, int32_t parts, SplitResult& result) {
  if (length <= 0 || parts <= 0) return false;
  const int64_t each = CeilDiv<int64_t>(length, parts);
  const int64_t count = CeilDiv(length, each);
  result.splitCount = static_cast<int32_t>(count);
  result.splitFactor = each;
  result.splitTailFactor = length - (count - 1) * each;
  return true;
}

/// As in CANN, the factor is 0 if there is only the last part.
inline bool SplitIntoEqualByFactor(int64_t length, int32_t factor, SplitResult& result) {
  if (length <= 0 || factor <= 0) return false;
  const int64_t count = CeilDiv<int64_t>(length, factor);
  result.splitCount = static_cast<int32_t>(count);
  result.splitFactor = count > 1 ? factor : 0;
  result.splitTailFactor = length - (count - 1) * factor;
  return true;
}

}  // namespace Base
}  // namespace Ops
