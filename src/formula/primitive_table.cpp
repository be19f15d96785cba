#include "formula/primitive_table.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "formula/meanings.h"

namespace tilecast::formula {
namespace {

using namespace meanings;

// A meaning is an expression in a, b and c.
#define TILECAST_ON(T, ...) \
  [](T a, [[maybe_unused]] T b, [[maybe_unused]] T c) { return static_cast<T>(__VA_ARGS__); }
#define REAL(...) \
  { #__VA_ARGS__, TILECAST_ON(double, __VA_ARGS__) }
#define INTEGER(...) \
  { #__VA_ARGS__, nullptr, TILECAST_ON(Int, __VA_ARGS__) }
#define BOTH(...) \
  { #__VA_ARGS__, TILECAST_ON(double, __VA_ARGS__), TILECAST_ON(Int, __VA_ARGS__) }

using P = Primitive;
using B = Binding;
using R = TypeRule;

constexpr PrimitiveInfo function(P primitive, std::string_view name, int arity, R rule,
                                 Meaning meaning) {
  return {primitive, name, name, arity, B::atom, rule, 0, meaning};
}

constexpr PrimitiveInfo maths(P primitive, std::string_view name, int arity, int ulps,
                              Meaning meaning) {
  return {primitive, name, name, arity, B::atom, R::floating, ulps, meaning};
}

constexpr PrimitiveInfo sign(P primitive, std::string_view name, std::string_view spelling,
                             B binding, R rule, Meaning meaning, int ulps = 0) {
  return {primitive, name, spelling, binding == B::prefix ? 1 : 2, binding, rule, ulps, meaning};
}

// clang-format off
constexpr std::array kPrimitives = {
    function(P::input, "input", 0, R::leaf, {}),
    function(P::constant, "constant", 0, R::leaf, {}),
    function(P::uniform, "uniform", 0, R::leaf, {}),
    function(P::cast, "cast", 1, R::cast, {}),
    sign(P::add, "add", "+", B::sum, R::any, BOTH(wrapping(a) + wrapping(b))),
    sign(P::subtract, "subtract", "-", B::sum, R::numeric, BOTH(wrapping(a) - wrapping(b))),
    sign(P::multiply, "multiply", "*", B::product, R::any, BOTH(wrapping(a) * wrapping(b))),
    sign(P::divide, "divide", "/", B::product, R::floating, REAL(a / b)),
    sign(P::floor_divide, "floor_divide", "//", B::product, R::numeric,
         {"floor_quotient(a, b)", TILECAST_ON(double, floor_quotient(a, b)),
          TILECAST_ON(Int, floor_quotient(a, b)), floor_quotient<float>}),
    sign(P::remainder, "remainder", "%", B::product, R::numeric, BOTH(remainder_of(a, b))),
    sign(P::negate, "negate", "-", B::prefix, R::numeric, BOTH(-wrapping(a))),
    sign(P::less, "less", "<", B::comparison, R::comparison, BOTH(a < b)),
    sign(P::less_equal, "less_equal", "<=", B::comparison, R::comparison, BOTH(a <= b)),
    sign(P::greater, "greater", ">", B::comparison, R::comparison, BOTH(a > b)),
    sign(P::greater_equal, "greater_equal", ">=", B::comparison, R::comparison, BOTH(a >= b)),
    sign(P::equal, "equal", "==", B::comparison, R::comparison, BOTH(a == b)),
    sign(P::not_equal, "not_equal", "!=", B::comparison, R::comparison, BOTH(a != b)),
    sign(P::bit_and, "bit_and", "&", B::bit_and, R::bitwise, INTEGER(a & b)),
    sign(P::bit_or, "bit_or", "|", B::bit_or, R::bitwise, INTEGER(a | b)),
    sign(P::bit_xor, "bit_xor", "^", B::bit_xor, R::bitwise, INTEGER(a ^ b)),
    sign(P::bit_not, "bit_not", "~", B::prefix, R::bitwise, INTEGER(~a)),
    sign(P::shift_left, "shift_left", "<<", B::shift, R::integer,
         INTEGER(wrapping(b) < 64 ? wrapping(a) << b : 0)),
    sign(P::shift_right, "shift_right", ">>", B::shift, R::integer,
         INTEGER(a >> std::min<Bits>(wrapping(b), 63))),
    function(P::where, "where", 3, R::choice, {}),
    function(P::minimum, "minimum", 2, R::any, BOTH(least(a, b))),
    function(P::maximum, "maximum", 2, R::any, BOTH(greatest(a, b))),
    function(P::clip, "clip", 3, R::any, BOTH(least(greatest(a, b), c))),
    function(P::abs, "abs", 1, R::magnitude, BOTH(magnitude(a))),
    function(P::sign, "sign", 1, R::magnitude, BOTH(sign_of(a))),
    function(P::floor, "floor", 1, R::rounding, REAL(std::floor(a))),
    function(P::ceil, "ceil", 1, R::rounding, REAL(std::ceil(a))),
    function(P::round, "round", 1, R::rounding, REAL(std::nearbyint(a))),
    function(P::trunc, "trunc", 1, R::rounding, REAL(std::trunc(a))),
    function(P::sqrt, "sqrt", 1, R::floating, REAL(std::sqrt(a))),
    function(P::isnan, "isnan", 1, R::test, BOTH(std::isnan(a))),
    function(P::isinf, "isinf", 1, R::test, BOTH(std::isinf(a))),
    function(P::isfinite, "isfinite", 1, R::test, BOTH(std::isfinite(a))),
    maths(P::exp, "exp", 1, 2, REAL(std::exp(a))),
    maths(P::expm1, "expm1", 1, 4, REAL(std::expm1(a))),
    maths(P::log, "log", 1, 2, REAL(std::log(a))),
    maths(P::log1p, "log1p", 1, 2, REAL(std::log1p(a))),
    maths(P::log2, "log2", 1, 2, REAL(std::log2(a))),
    maths(P::log10, "log10", 1, 2, REAL(std::log10(a))),
    maths(P::sin, "sin", 1, 4, REAL(std::sin(a))),
    maths(P::cos, "cos", 1, 4, REAL(std::cos(a))),
    maths(P::tan, "tan", 1, 4, REAL(std::tan(a))),
    maths(P::asin, "asin", 1, 4, REAL(std::asin(a))),
    maths(P::acos, "acos", 1, 4, REAL(std::acos(a))),
    maths(P::atan, "atan", 1, 4, REAL(std::atan(a))),
    maths(P::atan2, "atan2", 2, 4, REAL(std::atan2(a, b))),
    maths(P::tanh, "tanh", 1, 4, REAL(std::tanh(a))),
    maths(P::sigmoid, "sigmoid", 1, 4, REAL(sigmoid(a))),
    maths(P::erf, "erf", 1, 4, REAL(std::erf(a))),
    maths(P::rsqrt, "rsqrt", 1, 4, REAL(1 / std::sqrt(a))),
    sign(P::pow, "pow", "**", B::power, R::numeric, BOTH(power(a, b)), 4),
};
// clang-format on

#undef BOTH
#undef INTEGER
#undef REAL
#undef TILECAST_ON

constexpr bool is_in_order() {
  for (std::size_t i = 0; i < kPrimitives.size(); ++i) {
    if (static_cast<std::size_t>(kPrimitives[i].primitive) != i) return false;
  }
  return true;
}
static_assert(is_in_order());

}  // namespace

std::span<const PrimitiveInfo> primitives() { return kPrimitives; }

const PrimitiveInfo& info_of(Primitive primitive) {
  return kPrimitives[static_cast<std::size_t>(primitive)];
}

bool is_function(const PrimitiveInfo& info) {
  if (info.rule == R::leaf || info.rule == R::cast) return false;
  return info.binding == B::atom || info.primitive == P::pow;
}

const PrimitiveInfo* function_named(std::string_view name) {
  for (const PrimitiveInfo& info : kPrimitives) {
    if (is_function(info) && info.name == name) return &info;
  }
  return nullptr;
}

const PrimitiveInfo* operator_spelt(std::string_view sign, int arity) {
  for (const PrimitiveInfo& info : kPrimitives) {
    if (info.binding != B::atom && info.arity == arity && info.spelling == sign) return &info;
  }
  return nullptr;
}

}  // namespace tilecast::formula
