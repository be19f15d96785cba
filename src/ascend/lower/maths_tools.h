// What the maths functions share. Their terms are f32.
#pragma once

#include <bit>
#include <limits>
#include <span>

#include "ascend/lower/builder.h"

namespace tilecast::ascend::lowering {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

inline double value_of(const Term& constant) { return std::bit_cast<float>(constant.constant); }

/// `scale` times the polynomial with these terms, lowest first. Every term is a call's scalar, so
/// one temporary is enough.
inline Term polynomial(const Term& x, std::span<const double> terms, double scale = 1) {
  Term sum = scale * terms.back();
  for (auto term = terms.rbegin() + 1; term != terms.rend(); ++term) sum = sum * x + scale * *term;
  return sum;
}

/// x p(x^2).
inline Term odd_polynomial(const Term& x, std::span<const double> terms, double scale = 1) {
  return polynomial(x * x, terms, scale) * x;
}

inline Term nearest_whole(const Term& x) { return cast(x, Lane::f32, Rounding::rint); }
inline Term nearest_integer(const Term& x) { return cast(x, Lane::i32, Rounding::rint); }
inline Term to_float(const Term& integer) { return cast(integer, Lane::f32, Rounding::rint); }
inline Term within_one(const Term& x) { return max(min(x, 1.0), -1.0); }

/// `size`, which is not negative, with the sign of `x`.
inline Term with_sign_of(const Term& x, const Term& size) { return (x & -0.0) | size; }

}  // namespace tilecast::ascend::lowering
