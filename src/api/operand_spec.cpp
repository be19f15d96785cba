#include "api/operand_spec.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "core/dtype.h"
#include "core/shape.h"

namespace tilecast {
namespace {

bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::optional<std::int64_t> to_integer(std::string_view text) {
  std::int64_t value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc()) return {};
  return value;
}

Dims parse_shape(std::string_view text) {
  Dims shape;
  if (text == "scalar") return shape;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find('x', start), text.size());
    const std::string_view size = text.substr(start, end - start);
    if (!is_digits(size)) {
      throw ValueError(fmt::format("'{}' is not a shape such as 4096x3 or scalar", text));
    }
    shape.push_back(to_integer(size).value_or(kMaxElements + 1));
    start = end + 1;
  }
  if (!element_count(shape)) throw ValueError(fmt::format("the shape {} is too large", text));
  return shape;
}

std::optional<Number> parse_float(const std::string& text) {
  // strtod alone would also take leading spaces, hexadecimal and "nan(...)".
  if (text.empty() || text.find_first_of(" \t\n\v\f\rxX(") != std::string::npos) return {};
  char* end = nullptr;
  errno = 0;
  const double value = std::strtod(text.c_str(), &end);
  if (end != text.c_str() + text.size()) return {};
  if (errno == ERANGE && std::isinf(value)) {
    throw ValueError(fmt::format("the number {} does not fit in f64", text));
  }
  return value;
}

}  // namespace

OperandSpec dense_spec(DType dtype, const Dims& shape, bool reversed) {
  OperandSpec spec{dtype, shape, shape};
  std::int64_t stride = 1;
  for (int step = 0; step < shape.size(); ++step) {
    const int axis = reversed ? step : shape.size() - 1 - step;
    spec.strides[axis] = stride;
    stride *= shape[axis];
  }
  return spec;
}

OperandSpec parse_operand_spec(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) {
    throw ValueError(fmt::format("'{}' is not an operand such as f16:4096x3 or f32:8x8:T", text));
  }
  const DType dtype = parse_dtype(text.substr(0, colon));
  std::string_view shape = text.substr(colon + 1);
  const bool reversed = shape.ends_with(":T");
  if (reversed) shape.remove_suffix(2);
  return dense_spec(dtype, parse_shape(shape), reversed);
}

DType parse_dtype(std::string_view name) {
  if (const auto dtype = dtype_named(name)) return *dtype;
  std::string names;
  for (const DTypeInfo& info : kDTypes) names += fmt::format(" {}", info.name);
  throw ValueError(fmt::format("unknown dtype '{}'; the dtypes are{}", name, names));
}

std::optional<Number> parse_number(std::string_view text) {
  if (text == "true" || text == "True") return true;
  if (text == "false" || text == "False") return false;
  const bool has_sign = text.starts_with('-') || text.starts_with('+');
  if (!is_digits(text.substr(has_sign ? 1 : 0))) return parse_float(std::string(text));
  if (const auto value = to_integer(text.substr(text.starts_with('+') ? 1 : 0))) return *value;
  throw ValueError(fmt::format("the integer {0} does not fit in i64; {0}.0 is a float", text));
}

std::string input_names(const Operator& op) {
  std::string names;
  for (int i = 0; i < op.signature.input_count(); ++i) {
    if (i > 0) names += ' ';
    names += op.signature.inputs[i].name;
  }
  return names;
}

void check_operand_count(const Operator& op, std::size_t count) {
  if (std::cmp_equal(count, op.signature.input_count())) return;
  throw ValueError(fmt::format("{} takes {} operands ({}), not {}", op.signature.name,
                               op.signature.input_count(), input_names(op), count));
}

std::vector<Number> parse_factors(const Operator& op, const std::optional<std::string>& alpha,
                                  const std::optional<std::string>& beta) {
  const std::span names(op.signature.factors, op.signature.factor_count());
  std::vector<Number> factors(names.size(), 1);
  const auto set = [&](std::string_view name, const std::string& text) {
    const auto place = std::find(names.begin(), names.end(), name);
    if (place == names.end()) {
      throw ValueError(fmt::format("{} takes no --{}", op.signature.name, name));
    }
    const auto number = parse_number(text);
    if (!number) throw ValueError(fmt::format("--{} must be a number, not '{}'", name, text));
    factors[place - names.begin()] = *number;
  };
  if (alpha) set("alpha", *alpha);
  if (beta) set("beta", *beta);
  return factors;
}

}  // namespace tilecast
