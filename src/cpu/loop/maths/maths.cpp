#include "cpu/loop/maths.h"

#include <stdexcept>

#include "cpu/loop/maths/functions.h"

namespace tilecast::cpu {

Value maths_function(formula::Primitive primitive, Value x, Value y) {
  using enum formula::Primitive;
  switch (primitive) {
    case exp:
      return maths::exp(x);
    case expm1:
      return maths::expm1(x);
    case log:
      return maths::log(x);
    case log1p:
      return maths::log1p(x);
    case log2:
      return maths::log2(x);
    case log10:
      return maths::log10(x);
    case sin:
      return maths::sin(x);
    case cos:
      return maths::cos(x);
    case tan:
      return maths::tan(x);
    case asin:
      return maths::asin(x);
    case acos:
      return maths::acos(x);
    case atan:
      return maths::atan(x);
    case atan2:
      return maths::atan2(x, y);
    case tanh:
      return maths::tanh(x);
    case sigmoid:
      return maths::sigmoid(x);
    case erf:
      return maths::erf(x);
    case rsqrt:
      return 1.0 / apply(Op::sqrt, x);
    case pow:
      return maths::pow(x, y);
    default:
      throw std::logic_error("this primitive is not a maths function");
  }
}

}  // namespace tilecast::cpu
