// |x|^y = exp(y log |x|). The product can be in the hundreds, so it needs more bits than x has.
#include "cpu/loop/maths/functions.h"
#include "cpu/loop/maths/tools.h"

namespace tilecast::cpu::maths {
namespace {

Value power_of_magnitude(Value base, Value y) {
  if (base.lane == Lane::f32) {
    const Value logarithm = wide_log(base);
    const Value product = logarithm * convert(Op::to_float, Lane::f64, y);
    return convert(Op::to_float, Lane::f32, short_exp(product));
  }
  const Sum logarithm = log_as_sum(base);
  const Value high = logarithm.high * y;
  return exp_of_sum({high, multiply_add(logarithm.low, y, product_error(logarithm.high, y, high))});
}

Value is_fractional(Value y) { return apply(Op::trunc, y) != y; }

}  // namespace

Value pow(Value x, Value y) {
  const Value base = magnitude(x);
  const Value power = power_of_magnitude(base, y);

  const Value fractional = is_fractional(y);
  const Value is_odd = apply(Op::and_not, fractional, is_fractional(y * 0.5));
  const Value sign = sign_bit(x) & reinterpret(x.lane, is_odd);
  const Value is_negative = x < 0.0;
  const Value is_finite = base < kInfinity;
  const Value is_complex = is_negative & is_finite & fractional;

  // Here the product may be 0 times infinity or NaN, but C asks for 1.
  const Value zero_exponent = y == 0.0;
  const Value is_one = zero_exponent | (base == 1.0);
  return select(is_one, 1.0, power) | (sign | reinterpret(x.lane, is_complex));
}

}  // namespace tilecast::cpu::maths
