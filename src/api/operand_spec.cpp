#include "api/operand_spec.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <numeric>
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

/// `order` lists the axes from the outermost in memory.
Dims strides_in_order(const Dims& shape, const std::vector<int>& order) {
  Dims strides = shape;
  std::int64_t stride = 1;
  for (auto axis = order.rbegin(); axis != order.rend(); ++axis) {
    strides[*axis] = stride;
    stride *= shape[*axis];
  }
  return strides;
}

std::vector<int> all_axes(int rank, bool reversed) {
  std::vector<int> axes(rank);
  std::iota(axes.begin(), axes.end(), 0);
  if (reversed) std::ranges::reverse(axes);
  return axes;
}

std::vector<int> parse_order(std::string_view flag, int rank) {
  if (flag == "T") return all_axes(rank, true);
  std::vector<int> order;
  for (const char digit : flag.substr(1)) order.push_back(digit - '0');
  if (!std::ranges::is_permutation(order, all_axes(rank, false))) {
    throw ValueError(fmt::format(
        "':{}' must name each of the {} axes once, with a digit counted from 0", flag, rank));
  }
  return order;
}

bool is_flag(std::string_view field) {
  return field == "T" || field == "+" || (field.starts_with('P') && is_digits(field.substr(1)));
}

}  // namespace

OperandSpec dense_spec(DType dtype, const Dims& shape, bool reversed) {
  return {dtype, shape, strides_in_order(shape, all_axes(shape.size(), reversed))};
}

std::string_view without_operand_flags(std::string_view text) {
  while (true) {
    const std::size_t colon = text.rfind(':');
    if (colon == std::string_view::npos || !is_flag(text.substr(colon + 1))) return text;
    text = text.substr(0, colon);
  }
}

OperandSpec parse_operand_spec(std::string_view text) {
  const std::string_view plain = without_operand_flags(text);
  const std::size_t colon = plain.find(':');
  if (colon == std::string_view::npos) {
    throw ValueError(fmt::format("'{}' is not an operand such as f16:4096x3 or f32:8x8:T", text));
  }
  const DType dtype = parse_dtype(plain.substr(0, colon));
  OperandSpec spec = dense_spec(dtype, parse_shape(plain.substr(colon + 1)));
  bool has_order = false;
  for (std::string_view rest = text.substr(plain.size()); !rest.empty();) {
    const std::string_view flag = rest.substr(1, rest.find(':', 1) - 1);
    rest.remove_prefix(flag.size() + 1);
    if (flag == "+") {
      spec.positive = true;
    } else if (std::exchange(has_order, true)) {
      throw ValueError(fmt::format("'{}' gives the order of its axes twice", text));
    } else {
      spec.strides = strides_in_order(spec.shape, parse_order(flag, spec.shape.size()));
    }
  }
  return spec;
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
