#include "support/formula_reference.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <set>

#include "tilecast/tilecast.h"

namespace tilecast::test {
namespace {

using enum DType;
using Int = std::int64_t;
using Wide = __int128_t;  ///< No step on 64-bit integers overflows it.
using Operands = std::vector<const Column*>;
using Point = std::array<Value, 3>;

DType held_type(DType dtype) { return dtype == f16 || dtype == bf16 ? f32 : dtype; }
int rank_of_kind(DType dtype) { return is_float(dtype) ? 2 : dtype == boolean ? 0 : 1; }
Int integer_of(Value value) { return static_cast<Int>(convert(value, i64).bits); }
Value wrapped(Wide value, DType dtype) { return convert(value_of(static_cast<Int>(value)), dtype); }

Value cast(Value value, DType to) {
  if (!is_float(value.dtype) || rank_of_kind(to) != 1) return convert(value, to);
  if (is_nan(value)) return {to, 0};
  const Wide end = Wide{1} << (8 * width(to) - (to == u8 ? 0 : 1));
  const auto whole = static_cast<Wide>(std::clamp(to_double(value), -1e30, 1e30));
  return wrapped(std::clamp(whole, to == u8 ? 0 : -end, end - 1), to);
}

Wide floor_of_quotient(Wide a, Wide b) {
  if (b == 0) return 0;
  const Wide quotient = a / b;
  return quotient * b != a && (a ^ b) < 0 ? quotient - 1 : quotient;
}

Wide integer_power(Wide base, Wide exponent) {
  if (exponent < 0) return base * base != 1 ? 0 : exponent % 2 != 0 ? base : 1;
  std::uint64_t result = 1;
  for (int bit = 62; bit >= 0; --bit) {
    result *= result * ((exponent >> bit & 1) != 0 ? static_cast<std::uint64_t>(base) : 1);
  }
  return result;
}

using IntegerStep = Wide (*)(Wide, Wide, Wide);

// clang-format off
const std::map<std::string, IntegerStep> kIntegerSteps = {
    {"+", [](Wide a, Wide b, Wide) { return a + b; }},
    {"-", [](Wide a, Wide b, Wide) { return a - b; }},
    {"*", [](Wide a, Wide b, Wide) { return a * b; }},
    {"//", [](Wide a, Wide b, Wide) { return floor_of_quotient(a, b); }},
    {"%", [](Wide a, Wide b, Wide) { return b == 0 ? 0 : a - b * floor_of_quotient(a, b); }},
    {"**", [](Wide a, Wide b, Wide) { return integer_power(a, b); }},
    {"negative", [](Wide a, Wide, Wide) { return -a; }},
    {"&", [](Wide a, Wide b, Wide) { return a & b; }},
    {"|", [](Wide a, Wide b, Wide) { return a | b; }},
    {"^", [](Wide a, Wide b, Wide) { return a ^ b; }},
    {"~", [](Wide a, Wide, Wide) { return ~a; }},
    {"<<", [](Wide a, Wide b, Wide) { return b < 0 || b > 63 ? 0 : a * (Wide{1} << b); }},
    {">>", [](Wide a, Wide b, Wide) { return a >> (b < 0 || b > 63 ? 64 : b); }},
    {"minimum", [](Wide a, Wide b, Wide) { return std::min(a, b); }},
    {"maximum", [](Wide a, Wide b, Wide) { return std::max(a, b); }},
    {"clip", [](Wide a, Wide b, Wide c) { return std::min(std::max(a, b), c); }},
    {"abs", [](Wide a, Wide, Wide) { return std::max(a, -a); }},
    {"sign", [](Wide a, Wide, Wide) { return std::clamp<Wide>(a, -1, 1); }},
    {"floor", [](Wide a, Wide, Wide) { return a; }},
    {"ceil", [](Wide a, Wide, Wide) { return a; }},
    {"round", [](Wide a, Wide, Wide) { return a; }},
    {"trunc", [](Wide a, Wide, Wide) { return a; }}};
// clang-format on

/// Python's `divmod`.
template <class T>
std::pair<T, T> divided(T a, T b) {
  T rest = std::fmod(a, b);
  if (b == 0) return {a / b, rest};
  T whole = (a - rest) / b;
  if (rest == 0) {
    rest = std::copysign(T{0}, b);
  } else if (std::signbit(rest) != std::signbit(b)) {
    rest += b;
    whole -= 1;
  }
  if (whole == 0) return {std::copysign(T{0}, a / b), rest};
  return {std::floor(whole) + (whole - std::floor(whole) > T{0.5} ? 1 : 0), rest};
}

template <class T>
T lesser(T a, T b) {
  return std::isunordered(a, b) ? a + b : b <= a ? b : a;
}

template <class T>
T greater(T a, T b) {
  return -lesser(-a, -b);
}

// clang-format off
template <class T>
const std::map<std::string, T (*)(T, T, T)> kFloatSteps = {
    {"+", [](T a, T b, T) { return a + b; }},
    {"-", [](T a, T b, T) { return a - b; }},
    {"*", [](T a, T b, T) { return a * b; }},
    {"/", [](T a, T b, T) { return a / b; }},
    {"//", [](T a, T b, T) { return divided(a, b).first; }},
    {"%", [](T a, T b, T) { return divided(a, b).second; }},
    {"negative", [](T a, T, T) { return -a; }},
    {"minimum", [](T a, T b, T) { return lesser(a, b); }},
    {"maximum", [](T a, T b, T) { return greater(a, b); }},
    {"clip", [](T a, T b, T c) { return lesser(greater(a, b), c); }},
    {"abs", [](T a, T, T) { return std::abs(a); }},
    {"sign", [](T a, T, T) { return a > 0 ? T{1} : a < 0 ? T{-1} : std::abs(a); }},
    {"floor", [](T a, T, T) { return std::floor(a); }},
    {"ceil", [](T a, T, T) { return std::ceil(a); }},
    {"round", [](T a, T, T) { return std::rint(a); }},
    {"trunc", [](T a, T, T) { return std::trunc(a); }},
    {"sqrt", [](T a, T, T) { return std::sqrt(a); }}};

const std::map<std::string, double (*)(double, double)> kMathsSteps = {
    {"exp", [](double a, double) { return std::exp(a); }},
    {"expm1", [](double a, double) { return std::expm1(a); }},
    {"log", [](double a, double) { return std::log(a); }},
    {"log1p", [](double a, double) { return std::log1p(a); }},
    {"log2", [](double a, double) { return std::log2(a); }},
    {"log10", [](double a, double) { return std::log10(a); }},
    {"sin", [](double a, double) { return std::sin(a); }},
    {"cos", [](double a, double) { return std::cos(a); }},
    {"tan", [](double a, double) { return std::tan(a); }},
    {"asin", [](double a, double) { return std::asin(a); }},
    {"acos", [](double a, double) { return std::acos(a); }},
    {"atan", [](double a, double) { return std::atan(a); }},
    {"atan2", [](double a, double b) { return std::atan2(a, b); }},
    {"tanh", [](double a, double) { return std::tanh(a); }},
    {"sigmoid", [](double a, double) { return 1 / (1 + std::exp(-a)); }},
    {"erf", [](double a, double) { return std::erf(a); }},
    {"rsqrt", [](double a, double) { return 1 / std::sqrt(a); }},
    {"**", [](double a, double b) { return std::pow(a, b); }}};

const std::map<std::string, bool (*)(std::partial_ordering)> kComparisons = {
    {"<", [](std::partial_ordering order) { return std::is_lt(order); }},
    {"<=", [](std::partial_ordering order) { return std::is_lteq(order); }},
    {">", [](std::partial_ordering order) { return std::is_gt(order); }},
    {">=", [](std::partial_ordering order) { return std::is_gteq(order); }},
    {"==", [](std::partial_ordering order) { return order == std::partial_ordering::equivalent; }},
    {"!=", [](std::partial_ordering order) { return order != std::partial_ordering::equivalent; }}};

const std::map<std::string, bool (*)(double)> kTests = {
    {"isnan", [](double a) { return std::isnan(a); }},
    {"isinf", [](double a) { return std::isinf(a); }},
    {"isfinite", [](double a) { return std::isfinite(a); }}};
// clang-format on

const std::set<std::string> kNotForBools = {"-", "negative", "//", "%", "**", "<<", ">>"};

bool all_numbers(const Operands& operands) {
  return std::ranges::all_of(operands, &Column::is_number);
}

/// The type to which `values`, which are all or some of a step's `operands`, promote.
DType common_type(const Operands& operands, const Operands& values, bool needs_floats) {
  DType tensors = boolean;
  int kind = needs_floats ? 2 : 0;
  for (const Column* value : values) {
    kind = std::max(kind, rank_of_kind(value->dtype));
    if (!value->is_number) tensors = promoted(tensors, value->dtype);
  }
  if (kind == rank_of_kind(tensors)) return tensors;
  return kind == 1 ? i64 : all_numbers(operands) ? f64 : f32;
}

bool numbers_fit(const Operands& values, DType dtype) {
  return std::ranges::all_of(values, [&](const Column* value) {
    return !value->is_number || is_float(dtype) ||
           integer_of(convert(value->at(0), dtype)) == integer_of(value->at(0));
  });
}

/// Applies `step` to the operands as they are held.
Column each(const Operands& operands, DType dtype, const std::function<Value(const Point&)>& step) {
  Column result = {
      dtype, all_numbers(operands), std::ranges::all_of(operands, &Column::is_fixed), {}};
  for (const Column* operand : operands) {
    result.bits.resize(std::max(result.bits.size(), operand->bits.size()));
  }
  Point point = {};
  point.fill({f32, 0});
  for (std::int64_t index = 0; index < std::ssize(result.bits); ++index) {
    for (std::size_t i = 0; i < operands.size(); ++i) point[i] = operands[i]->at(index);
    result.bits[index] = convert(step(point), held_type(dtype)).bits;
  }
  return result;
}

template <class T>
Column float_step(const std::string& name, const Operands& operands, DType dtype) {
  const auto step = kFloatSteps<T>.at(name);
  return each(operands, dtype, [&](const Point& point) {
    const auto real = [&](int i) {
      return static_cast<T>(to_double(convert(point[i], held_type(dtype))));
    };
    return value_of(step(real(0), real(1), real(2)));
  });
}

Column integer_step(const std::string& name, const Operands& operands, DType dtype) {
  const IntegerStep step = kIntegerSteps.at(name);
  const bool is_not = dtype == boolean && name == "~";
  return each(operands, dtype, [&](const Point& point) {
    if (is_not) return value_of(is_zero(point[0]));
    return wrapped(step(integer_of(point[0]), integer_of(point[1]), integer_of(point[2])), dtype);
  });
}

/// C leaves signalling NaNs undefined, and glibc's `pow` treats them apart.
double quiet(Value value) {
  return is_nan(value) ? std::numeric_limits<double>::quiet_NaN() : to_double(value);
}

bool is_near(Value value, double truth) {
  const double got = to_double(value);
  const double wanted = to_double(convert(value_of(truth), value.dtype));
  if (got == wanted || (std::isnan(got) && std::isnan(wanted))) return true;
  const double allowed = value.dtype == f32 ? 0x1p-20 * std::abs(wanted) + 0x1p-126
                                            : 0x1p-49 * std::abs(wanted) + 0x1p-1022;
  return std::abs(got - wanted) <= allowed;
}

std::optional<Column> maths_step(const std::string& name, const Operands& operands, DType dtype) {
  if (std::ranges::any_of(operands, &Column::is_fixed)) return {};
  const Shape shape = {std::ssize(operands[0]->bits)};
  const Tensor a = make_tensor(held_type(dtype), shape);
  const Tensor b = make_tensor(held_type(dtype), shape);
  const Tensor y = make_tensor(held_type(dtype), shape);
  for (std::int64_t i = 0; i < shape[0]; ++i) {
    a.set(i, operands.front()->at(i));
    b.set(i, operands.back()->at(i));
  }
  const std::string function = name == "**" ? "pow" : name;
  const Formula alone("a, b: " + function + (operands.size() == 1 ? "(a)" : "(a, b)"));
  alone({a.view(), b.view()}, {y.view()});
  const auto truth = kMathsSteps.at(name);
  Column result = {dtype, false, false, {}};
  for (std::int64_t i = 0; i < shape[0]; ++i) {
    if (!is_near(y.get(i), truth(quiet(a.get(i)), quiet(b.get(i))))) {
      ADD_FAILURE() << name << " of " << describe(a.get(i)) << " and " << describe(b.get(i))
                    << " is " << describe(y.get(i));
      return {};
    }
    result.bits.push_back(y.get(i).bits);
  }
  return result;
}

Column comparison(const std::string& name, const Operands& operands) {
  const auto holds = kComparisons.at(name);
  const DType dtype = held_type(common_type(operands, operands, false));
  return each(operands, boolean, [&](const Point& point) {
    if (!is_float(dtype)) return value_of(holds(integer_of(point[0]) <=> integer_of(point[1])));
    return value_of(
        holds(to_double(convert(point[0], dtype)) <=> to_double(convert(point[1], dtype))));
  });
}

std::optional<Column> choice(const Operands& operands) {
  const Operands values = {operands[1], operands[2]};
  const DType dtype = common_type(operands, values, false);
  const DType condition = operands[0]->dtype;
  if ((condition != boolean && condition != u8) || !numbers_fit(values, dtype)) return {};
  Column result =
      each(operands, dtype, [](const Point& point) { return point[is_zero(point[0]) ? 2 : 1]; });
  result.is_fixed = operands[0]->is_fixed;
  return result;
}

std::optional<Column> arithmetic(const std::string& name, const Operands& operands) {
  const DType dtype = common_type(operands, operands, !kIntegerSteps.contains(name));
  if (!is_float(dtype)) {
    if ((dtype == boolean && kNotForBools.contains(name)) || !numbers_fit(operands, dtype))
      return {};
    return integer_step(name, operands, dtype);
  }
  if (kMathsSteps.contains(name)) return maths_step(name, operands, dtype);
  if (!kFloatSteps<float>.contains(name)) return {};
  return dtype == f64 ? float_step<double>(name, operands, dtype)
                      : float_step<float>(name, operands, dtype);
}

}  // namespace

Value Column::at(std::int64_t index) const {
  return {held_type(dtype), bits[bits.size() == 1 ? 0 : index]};
}

DType Column::result_type() const { return is_number && dtype == f64 ? f32 : dtype; }
Value Column::result(std::int64_t index) const { return convert(at(index), result_type()); }

Column column_of(const Number& number) {
  const Value value = value_of(number);
  return {value.dtype, true, true, {value.bits}};
}

Column column_of(const Tensor& tensor, const Shape& shape) {
  Shape strides(shape.size() - tensor.shape.size(), 0);
  for (std::size_t axis = 0; axis < tensor.shape.size(); ++axis) {
    strides.push_back(tensor.shape[axis] == 1 ? 0 : tensor.strides[axis]);
  }
  const Tensor whole = tensor.restrided(shape, strides);
  Column column = {tensor.dtype, false, false, std::vector<std::uint64_t>(count_of(shape))};
  for (std::int64_t i = 0; i < std::ssize(column.bits); ++i) {
    column.bits[i] = convert(whole.get(i), held_type(tensor.dtype)).bits;
  }
  return column;
}

std::optional<Column> apply_step(const std::string& name, const Operands& operands) {
  for (const DType dtype : kAllTypes) {
    if (name != type_name(dtype)) continue;
    Column result =
        each(operands, dtype, [&](const Point& point) { return cast(point[0], dtype); });
    result.is_number = false;
    return result;
  }
  if (const auto test = kTests.find(name); test != kTests.end()) {
    Column result = each(operands, boolean, [&](const Point& point) {
      return value_of(test->second(to_double(point[0])));
    });
    result.is_fixed = result.is_fixed || !is_float(operands[0]->dtype);
    return result;
  }
  if (kComparisons.contains(name)) return comparison(name, operands);
  return name == "where" ? choice(operands) : arithmetic(name, operands);
}

}  // namespace tilecast::test
