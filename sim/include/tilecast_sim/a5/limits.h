// The extreme values of the element types, as scalars and as the filling of a tensor.
#pragma once

#include "tilecast_sim/vector.h"

namespace AscendC {

template <class T>
struct NumericLimits {
 private:
  static_assert(TILECAST_ALLOWS(T,
                                (int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t,
                                 uint64_t, half, bfloat16_t, float),
                                ""),
                "NumericLimits takes integers, half, bfloat16_t and float");
  using Bits =
      std::conditional_t<sizeof(T) <= 2, std::conditional_t<sizeof(T) == 1, uint8_t, uint16_t>,
                         std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>;
  static constexpr bool kIsFloat = !std::is_integral<T>::value;
  static constexpr uint64_t kSign = std::is_unsigned<T>::value ? 0 : 1ULL << (8 * sizeof(T) - 1);
  /// The last bit of a float's exponent.
  static constexpr uint64_t kUnit = sizeof(T) == 4                 ? 1 << 23
                                    : std::is_same<T, half>::value ? 1 << 10
                                                                   : 1 << 7;
  static constexpr uint64_t kInfinity = kSign - kUnit;

  static constexpr T of(uint64_t bits) { return __builtin_bit_cast(T, static_cast<Bits>(bits)); }
  static constexpr T of_float(uint64_t bits) {
    static_assert(kIsFloat, "only half, bfloat16_t and float have this value");
    return of(bits);
  }

 public:
#define TILECAST_LIMIT(Name, value)                                            \
  static constexpr T Name() { return value; }                                  \
  static void Name(const LocalTensor<T>& dst, uint32_t count, TILECAST_HERE) { \
    Duplicate(dst, Name(), count, site);                                       \
  }
  TILECAST_LIMIT(Max, of(kIsFloat ? kInfinity - 1 : kSign - 1))
  TILECAST_LIMIT(Lowest, of(kIsFloat ? kSign | (kInfinity - 1) : kSign))
  TILECAST_LIMIT(Min, of(kIsFloat ? kUnit : kSign))
  TILECAST_LIMIT(Infinity, of_float(kInfinity))
  TILECAST_LIMIT(NegativeInfinity, of_float(kSign | kInfinity))
  TILECAST_LIMIT(QuietNaN, of_float(kInfinity | kUnit / 2))
  TILECAST_LIMIT(SignalingNaN, of_float(kInfinity | kUnit / 4))
  TILECAST_LIMIT(DeNormMin, of_float(1))
#undef TILECAST_LIMIT
};

}  // namespace AscendC
