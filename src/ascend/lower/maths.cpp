#include "ascend/lower/maths.h"

#include <numbers>
#include <stdexcept>

#include "ascend/lower/division.h"
#include "ascend/lower/exponentials.h"
#include "ascend/lower/trigonometry.h"

namespace tilecast::ascend::lowering {

using formula::Primitive;

Term lower_maths(Primitive primitive, const Term& a, const Term& b) {
  switch (primitive) {
    case Primitive::divide:
      return quotient(a, b);
    case Primitive::floor_divide:
      return floor_quotient(a, b);
    case Primitive::remainder:
      return floor_remainder(a, b);
    case Primitive::sqrt:
      return sqrt(a);
    case Primitive::rsqrt:
      return 1.0 / sqrt(a);  // The chip's Rsqrt is too coarse.
    case Primitive::pow:
      return pow(a, b);
    case Primitive::exp:
      return exp(a);
    case Primitive::expm1:
      return expm1(a);
    case Primitive::log:
      return ln(a);
    case Primitive::log1p:
      return log1p(a);
    case Primitive::log2:
      return ln(a) * std::numbers::log2e;
    case Primitive::log10:
      return ln(a) * std::numbers::log10e;
    case Primitive::sin:
      return sin(a);
    case Primitive::cos:
      return cos(a);
    case Primitive::tan:
      return tan(a);
    case Primitive::asin:
      return asin(a);
    case Primitive::acos:
      return acos(a);
    case Primitive::atan:
      return atan(a);
    case Primitive::atan2:
      return atan2(a, b);
    case Primitive::tanh:
      return tanh(a);
    case Primitive::sigmoid:
      return sigmoid(a);
    case Primitive::erf:
      return erf(a);
    default:
      throw std::logic_error("lower_maths was given an exact step");
  }
}

}  // namespace tilecast::ascend::lowering
