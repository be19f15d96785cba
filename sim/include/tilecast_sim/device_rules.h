// What the vendor's compiler refuses or adds in device code. `tilecast cc` starts the body of every
// device function with a using-directive for this namespace, whose operators then match best.
#pragma once

#include "tilecast_sim/half.h"

#if __has_attribute(unavailable)
#define TILECAST_REFUSED(declaration)                                                           \
  __attribute__((unavailable(                                                                   \
      "the scalar unit has no half or bfloat16_t arithmetic; convert to float first, or use a " \
      "vector instruction"))) declaration
#else
#define TILECAST_REFUSED(declaration) declaration = delete
#endif

namespace tilecast_sim {

void add_work(int operations);

/// `tilecast cc` puts this before each run of statements in a device function, for the timing
/// model.
__attribute__((always_inline)) constexpr void count_work(int operations) {
  if (!__builtin_is_constant_evaluated()) add_work(operations);
}

template <class T>
constexpr bool kIs16BitFloat = std::is_same<T, half>::value || std::is_same<T, bfloat16_t>::value;

/// A half beside a float is only converted, which the chip can do.
template <class A, class B>
constexpr bool kNeeds16BitArithmetic = (kIs16BitFloat<A> &&
                                        (kIs16BitFloat<B> || std::is_integral<B>::value)) ||
                                       (std::is_same<A, bfloat16_t>::value &&
                                        std::is_floating_point<B>::value);

template <class A, class B>
using If16BitArithmetic =
    std::enable_if_t<kNeeds16BitArithmetic<A, B> || kNeeds16BitArithmetic<B, A>, int>;

template <class... Both>
using IfTwoNumbers =
    std::enable_if_t<sizeof...(Both) == 2 && std::is_arithmetic<std::common_type_t<Both...>>::value,
                     std::common_type_t<Both...>>;

template <class... One>
using IfOneNumber =
    std::enable_if_t<sizeof...(One) == 1 && std::is_arithmetic<std::common_type_t<One...>>::value,
                     std::common_type_t<One...>>;

namespace device_rules {

#define TILECAST_REFUSE(op, assign)                         \
  template <class A, class B, If16BitArithmetic<A, B> = 0>  \
  TILECAST_REFUSED(float operator op(const A&, const B&));  \
  template <class B, If16BitArithmetic<half, B> = 0>        \
  TILECAST_REFUSED(half& operator assign(half&, const B&)); \
  template <class B, If16BitArithmetic<bfloat16_t, B> = 0>  \
  TILECAST_REFUSED(bfloat16_t& operator assign(bfloat16_t&, const B&));

TILECAST_REFUSE(+, +=)
TILECAST_REFUSE(-, -=)
TILECAST_REFUSE(*, *=)
TILECAST_REFUSE(/, /=)

#undef TILECAST_REFUSE
#undef TILECAST_REFUSED

// The compiler's scalar built-ins. A parameter pack makes each a worse match than any template of
// the same name that the program has.
template <class... Both>
constexpr IfTwoNumbers<Both...> min(Both... both) {
  const IfTwoNumbers<Both...> two[] = {static_cast<IfTwoNumbers<Both...>>(both)...};
  return two[1] < two[0] ? two[1] : two[0];
}

template <class... Both>
constexpr IfTwoNumbers<Both...> max(Both... both) {
  const IfTwoNumbers<Both...> two[] = {static_cast<IfTwoNumbers<Both...>>(both)...};
  return two[0] < two[1] ? two[1] : two[0];
}

template <class... One>
constexpr IfOneNumber<One...> abs(One... one) {
  const IfOneNumber<One...> value[] = {one...};
  return value[0] <= 0 ? 0 - value[0] : value[0];
}

template <class... One>
IfOneNumber<One...> sqrt(One... one) {
  return static_cast<IfOneNumber<One...>>(__builtin_sqrt(static_cast<double>(one)...));
}

}  // namespace device_rules
}  // namespace tilecast_sim
