// The machine operations on Highway's vectors.
//
// Where Highway leaves a case to the instruction set, or some version of it gets one wrong, the
// operation is spelt another way or done lane by lane.

#if defined(TILECAST_CPU_LOOP_OPERATIONS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILECAST_CPU_LOOP_OPERATIONS_INL_H
#undef TILECAST_CPU_LOOP_OPERATIONS_INL_H
#else
#define TILECAST_CPU_LOOP_OPERATIONS_INL_H
#endif

#include <hwy/highway.h>

#include <cmath>
#include <cstdint>

#include "cpu/loop/code.h"

HWY_BEFORE_NAMESPACE();
namespace tilecast::cpu::HWY_NAMESPACE::operations {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr bool kEmulated = HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128;
inline constexpr bool kHasFmaAndHalves = !kEmulated && HWY_TARGET != HWY_SSE4;

template <Op O, class To, class From>
HWY_INLINE To on_one_lane(From a, [[maybe_unused]] From b, [[maybe_unused]] From c) {
  if constexpr (O == Op::multiply) return static_cast<To>(a * b);
  if constexpr (O == Op::multiply_add) return std::fma(a, b, c);
  if constexpr (O == Op::multiply_subtract) return std::fma(a, b, -c);
  if constexpr (O == Op::negated_multiply_add) return std::fma(-a, b, c);
  if constexpr (O == Op::round) return std::nearbyint(a);
  if constexpr (O == Op::floor) return std::floor(a);
  if constexpr (O == Op::ceil) return std::ceil(a);
  if constexpr (O == Op::trunc) return std::trunc(a);
  if constexpr (O == Op::to_float) return static_cast<To>(a);
}

template <Op O, class D, class V>
HWY_INLINE hn::Vec<D> lane_by_lane(D d, V a, V b, V c) {
  using From = hn::TFromV<V>;
  constexpr std::size_t kCount = hn::MaxLanes(D());
  const hn::Rebind<From, D> from;
  From x[kCount];
  From y[kCount];
  From z[kCount];
  hn::TFromD<D> result[kCount];
  hn::StoreU(a, from, x);
  hn::StoreU(b, from, y);
  hn::StoreU(c, from, z);
  for (std::size_t i = 0; i < kCount; ++i) {
    result[i] = on_one_lane<O, hn::TFromD<D>>(x[i], y[i], z[i]);
  }
  return hn::LoadU(d, result);
}

/// x86 has no byte multiply, and older Highway does not emulate one.
template <class D, class V>
HWY_INLINE V multiply_bytes(D d, V a, V b) {
  if constexpr (kEmulated) {
    return lane_by_lane<Op::multiply>(d, a, b, b);
  } else {
    const hn::Repartition<std::uint16_t, D> pairs;
    const auto low_byte = hn::Set(pairs, 0x00FF);
    const auto x = hn::BitCast(pairs, a);
    const auto y = hn::BitCast(pairs, b);
    const auto even = hn::And(hn::Mul(x, y), low_byte);
    const auto odd = hn::Mul(hn::ShiftRight<8>(x), hn::AndNot(low_byte, y));
    return hn::BitCast(d, hn::Or(even, odd));
  }
}

template <Op O, class D, class V>
HWY_INLINE V arithmetic([[maybe_unused]] D d, V a, V b) {
  constexpr bool kFloat = hwy::IsFloat<hn::TFromD<D>>();
  if constexpr (O == Op::add) {
    return hn::Add(a, b);
  } else if constexpr (O == Op::subtract) {
    return hn::Sub(a, b);
  } else if constexpr (O == Op::multiply && sizeof(hn::TFromD<D>) == 1) {
    return multiply_bytes(d, a, b);
  } else if constexpr (O == Op::multiply) {
    return hn::Mul(a, b);
  } else if constexpr (O == Op::minimum && kFloat) {
    return hn::IfThenElse(hn::Lt(a, b), a, b);
  } else if constexpr (O == Op::maximum && kFloat) {
    return hn::IfThenElse(hn::Gt(a, b), a, b);
  } else if constexpr (O == Op::minimum) {
    return hn::Min(a, b);
  } else {
    return hn::Max(a, b);
  }
}

/// The vector's type says whether a shift to the right keeps the sign.
template <Op O, class V>
HWY_INLINE V shifted(V a, [[maybe_unused]] V b, [[maybe_unused]] int count) {
  if constexpr (O == Op::shift_left) return hn::ShiftLeftSame(a, count);
  if constexpr (O == Op::shift_right) return hn::ShiftRightSame(a, count);
  if constexpr (O == Op::shift_left_by) return hn::Shl(a, b);
  if constexpr (O == Op::shift_right_by) return hn::Shr(a, b);
}

/// a * b + c for f32, rounded once, where std::fma is a slow call. The product
/// is exact in f64. The sum is rounded to odd there, which leaves the last rounding unbiased.
template <class D, class V>
HWY_INLINE V fused_in_f64(D d, V a, V b, V c) {
  const hn::Rebind<double, D> wide;
  const hn::Rebind<std::uint64_t, D> bits;
  const auto product = hn::Mul(hn::PromoteTo(wide, a), hn::PromoteTo(wide, b));
  const auto addend = hn::PromoteTo(wide, c);
  const auto sum = hn::Add(product, addend);
  const auto part = hn::Sub(sum, product);
  const auto error = hn::Add(hn::Sub(product, hn::Sub(sum, part)), hn::Sub(addend, part));
  const auto is_inexact = hn::VecFromMask(wide, hn::Gt(hn::Abs(error), hn::Zero(wide)));
  const auto inexact = hn::ShiftRight<63>(hn::BitCast(bits, is_inexact));
  const auto too_far = hn::And(hn::ShiftRight<63>(hn::BitCast(bits, hn::Xor(sum, error))), inexact);
  const auto odd = hn::Or(hn::Sub(hn::BitCast(bits, sum), too_far), inexact);
  return hn::DemoteTo(d, hn::BitCast(wide, odd));
}

/// Names that the scalar target lacks are found through their arguments.
template <Op O, class D, class V>
HWY_INLINE V fused_by_halves(D d, V a, V b, V c) {
  if constexpr (O == Op::multiply_subtract) c = hn::Neg(c);
  if constexpr (O == Op::negated_multiply_add) a = hn::Neg(a);
  const hn::Half<D> half;
  return Combine(d, fused_in_f64(half, UpperHalf(half, a), UpperHalf(half, b), UpperHalf(half, c)),
                 fused_in_f64(half, LowerHalf(half, a), LowerHalf(half, b), LowerHalf(half, c)));
}

template <Op O, class D, class V>
HWY_INLINE V float_operation([[maybe_unused]] D d, V a, [[maybe_unused]] V b,
                             [[maybe_unused]] V c) {
  if constexpr (O == Op::divide) {
    return hn::Div(a, b);
  } else if constexpr (O == Op::sqrt) {
    return hn::Sqrt(a);
  } else if constexpr (O < Op::round && HWY_TARGET == HWY_SSE4 && sizeof(hn::TFromD<D>) == 4) {
    return fused_by_halves<O>(d, a, b, c);
  } else if constexpr (O >= Op::round ? kEmulated : !kHasFmaAndHalves) {
    return lane_by_lane<O>(d, a, b, c);
  } else {
    if constexpr (O == Op::multiply_add) return hn::MulAdd(a, b, c);
    // On Arm, MulSub negates its result, which gives an exact zero the wrong sign.
    if constexpr (O == Op::multiply_subtract) {
      return HWY_ARCH_X86 ? hn::MulSub(a, b, c) : hn::MulAdd(a, b, hn::Neg(c));
    }
    if constexpr (O == Op::negated_multiply_add) return hn::NegMulAdd(a, b, c);
    if constexpr (O == Op::round) return hn::Round(a);
    if constexpr (O == Op::floor) return hn::Floor(a);
    if constexpr (O == Op::ceil) return hn::Ceil(a);
    if constexpr (O == Op::trunc) return hn::Trunc(a);
  }
}

template <Op O, class D, class V>
HWY_INLINE V logic([[maybe_unused]] D d, V a, [[maybe_unused]] V b, [[maybe_unused]] V c) {
  if constexpr (O == Op::bit_and) return hn::And(a, b);
  if constexpr (O == Op::bit_or) return hn::Or(a, b);
  if constexpr (O == Op::bit_xor) return hn::Xor(a, b);
  if constexpr (O == Op::and_not) return hn::AndNot(a, b);
  if constexpr (O == Op::bit_not) return hn::Not(a);
  if constexpr (O == Op::equal) return hn::VecFromMask(d, hn::Eq(a, b));
  // Older Highway's Ne is false for NaN, and its Le takes only floats.
  if constexpr (O == Op::not_equal) return hn::VecFromMask(d, hn::Not(hn::Eq(a, b)));
  if constexpr (O == Op::less) return hn::VecFromMask(d, hn::Lt(a, b));
  if constexpr (O == Op::less_equal) {
    if constexpr (hwy::IsFloat<hn::TFromD<D>>()) {
      return hn::VecFromMask(d, hn::Le(a, b));
    } else {
      return hn::VecFromMask(d, hn::Not(hn::Gt(a, b)));
    }
  }
  if constexpr (O == Op::select) return hn::IfVecThenElse(a, b, c);
}

template <class D, class V>
HWY_INLINE hn::Vec<D> extended(D d, V a) {
  if constexpr (sizeof(hn::TFromD<D>) == 8 && sizeof(hn::TFromV<V>) < 4) {
    return hn::PromoteTo(d, hn::PromoteTo(hn::Rebind<hwy::MakeNarrow<hn::TFromD<D>>, D>(), a));
  } else {
    return hn::PromoteTo(d, a);
  }
}

/// Between the 32-bit types and f64, whichever way.
template <class D, class V>
HWY_INLINE hn::Vec<D> converted(D d, V a) {
  if constexpr (kEmulated) {
    return lane_by_lane<Op::to_float>(d, a, a, a);
  } else if constexpr (sizeof(hn::TFromD<D>) > sizeof(hn::TFromV<V>)) {
    return hn::PromoteTo(d, a);
  } else if constexpr (sizeof(hn::TFromD<D>) < sizeof(hn::TFromV<V>)) {
    return hn::DemoteTo(d, a);
  } else {
    return hn::ConvertTo(d, a);
  }
}

template <Op O, class D, class V>
HWY_INLINE hn::Vec<D> conversion(D d, V a) {
  [[maybe_unused]] const hn::Rebind<hn::TFromV<V>, D> from;
  if constexpr (O == Op::zero_extend || O == Op::sign_extend) {
    return extended(d, a);
  } else if constexpr (O == Op::truncate) {
    return hn::TruncateTo(d, a);
  } else if constexpr (O == Op::widen_high) {
    return hn::ShiftLeft<16>(hn::PromoteTo(d, a));
  } else if constexpr (O == Op::narrow_high) {
    return hn::DemoteTo(d, hn::ShiftRight<16>(a));
  } else if constexpr (O == Op::to_float) {
    return converted(d, a);
  } else if constexpr (O == Op::to_integer) {
    const auto fits = hn::Lt(hn::Abs(a), hn::Set(from, 0x1p31F));
    return converted(d, hn::IfThenElse(fits, a, hn::Set(from, -0x1p31F)));
  } else if constexpr (O == Op::from_half) {
    return hn::PromoteTo(d, hn::BitCast(hn::Rebind<hwy::float16_t, D>(), a));
  } else {
    return hn::BitCast(d, hn::DemoteTo(hn::Rebind<hwy::float16_t, D>(), a));
  }
}

/// `d` is the result's tag. An operand that the operation lacks may be anything.
template <Op O, class D, class V>
HWY_INLINE hn::Vec<D> operate([[maybe_unused]] D d, V a, [[maybe_unused]] V b, [[maybe_unused]] V c,
                              [[maybe_unused]] int shift) {
  if constexpr (O == Op::load) {
    return a;
  } else if constexpr (O <= Op::maximum) {
    return arithmetic<O>(d, a, b);
  } else if constexpr (O <= Op::shift_right_signed_by) {
    return shifted<O>(a, b, shift);
  } else if constexpr (O == Op::round_high) {
    const V odd = hn::And(hn::ShiftRight<16>(a), hn::Set(d, 1));
    return hn::Add(hn::Add(a, hn::Set(d, 0x7FFF)), odd);
  } else if constexpr (O <= Op::trunc) {
    return float_operation<O>(d, a, b, c);
  } else if constexpr (O <= Op::select) {
    return logic<O>(d, a, b, c);
  } else {
    return conversion<O>(d, a);
  }
}

/// `table` holds its eight entries twice.
template <class D, class V>
HWY_INLINE hn::Vec<D> looked_up(D d, const float* table, V index) {
  const hn::RebindToSigned<D> integers;
  if constexpr (hn::MaxLanes(D()) == 1) {
    return hn::Set(d, table[hn::GetLane(index) & 7]);
  } else if constexpr (hn::MaxLanes(D()) == 4) {
    const auto four = hn::Set(integers, 4);
    const auto lanes = hn::IndicesFromVec(d, hn::And(index, hn::Set(integers, 3)));
    return hn::IfThenElse(hn::RebindMask(d, hn::Eq(hn::And(index, four), four)),
                          hn::TableLookupLanes(hn::LoadU(d, table + 4), lanes),
                          hn::TableLookupLanes(hn::LoadU(d, table), lanes));
  } else {
    return hn::TableLookupLanes(hn::LoadU(d, table),
                                hn::IndicesFromVec(d, hn::And(index, hn::Set(integers, 7))));
  }
}

}  // namespace tilecast::cpu::HWY_NAMESPACE::operations
HWY_AFTER_NAMESPACE();

#endif
