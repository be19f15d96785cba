// The functions behind `maths_function`. docs/maths.md lists their errors.
#pragma once

#include "cpu/loop/builder.h"

namespace tilecast::cpu::maths {

/// A number with about twice the usual precision.
struct Sum {
  Value high;
  Value low;
};

// exponential.cpp
Value exp(Value x);
Value expm1(Value x);
Value sigmoid(Value x);
Value tanh(Value x);
Value erf(Value x);
/// Of f64. It is exact wherever the true result is a float.
Value exp_of_sum(Sum x);
/// Of f64, for a result that will be rounded to f32.
Value short_exp(Value x);

// logarithm.cpp
Value log(Value x);
Value log1p(Value x);
Value log2(Value x);
Value log10(Value x);
/// Of f64, to about 63 bits. If `high` is not finite, `low` means nothing.
Sum log_as_sum(Value x);
/// Of f32, as an f64 with about 34 right bits.
Value wide_log(Value x);

// trigonometry.cpp
/// The C library takes larger angles, in f64.
inline constexpr double kLargestF32Angle = 0x1p20;
Value sin(Value x);
Value cos(Value x);
Value tan(Value x);
Value asin(Value x);
Value acos(Value x);
Value atan(Value x);
Value atan2(Value y, Value x);

// power.cpp
Value pow(Value x, Value y);

}  // namespace tilecast::cpu::maths
