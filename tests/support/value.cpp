#include "support/value.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <variant>
#include <vector>

namespace tilecast::test {
namespace {

using enum DType;

static_assert(std::endian::native == std::endian::little, "load and store copy the low bytes");

std::size_t position(DType dtype) { return static_cast<std::size_t>(dtype); }

/// A 16-bit float format, worked with by real arithmetic rather than by moving bits about.
class ShortFloat {
 public:
  explicit ShortFloat(int fraction_bits)
      : fraction_bits_(fraction_bits),
        min_exponent_(2 - (1 << (14 - fraction_bits))),
        infinity_(0x8000 - (1 << fraction_bits)) {
    for (int code = 0; code < 0x8000; ++code) magnitudes_.push_back(magnitude(code));
  }

  double decode(std::uint64_t bits) const {
    return bits < 0x8000 ? magnitudes_[bits] : -magnitudes_[bits - 0x8000];
  }

  /// Counts how many steps of its binade's spacing the value is from 0, and rounds the count.
  std::uint64_t encode(float value) const {
    const std::uint64_t sign = std::signbit(value) ? 0x8000 : 0;
    if (std::isnan(value)) return 0x7FFF;
    if (std::isinf(value)) return sign + infinity_;
    if (value == 0) return sign;
    const int exponent = std::max(std::ilogb(value), min_exponent_);
    const double steps = std::rint(std::ldexp(std::fabs(double{value}), fraction_bits_ - exponent));
    const int code = ((exponent - min_exponent_) << fraction_bits_) + static_cast<int>(steps);
    return sign + std::min(code, infinity_);
  }

 private:
  double magnitude(int code) const {
    if (code > infinity_) return std::numeric_limits<double>::quiet_NaN();
    if (code == infinity_) return std::numeric_limits<double>::infinity();
    const int binade = std::max((code >> fraction_bits_) - 1, 0);
    return std::ldexp(code - (binade << fraction_bits_), min_exponent_ + binade - fraction_bits_);
  }

  int fraction_bits_;
  int min_exponent_;
  int infinity_;
  std::vector<double> magnitudes_;
};

const ShortFloat& short_float(DType dtype) {
  static const ShortFloat kHalf(10);
  static const ShortFloat kBrain(7);
  return dtype == f16 ? kHalf : kBrain;
}

Value from_float(float value) { return {f32, std::bit_cast<std::uint32_t>(value)}; }
Value from_double(double value) { return {f64, std::bit_cast<std::uint64_t>(value)}; }

Value wrap(std::uint64_t bits, DType dtype) {
  return {dtype, bits & (~std::uint64_t{0} >> (64 - 8 * width(dtype)))};
}

std::int64_t to_integer(Value value) {
  if (value.dtype == boolean) return value.bits != 0 ? 1 : 0;
  const int unused = value.dtype == u8 ? 0 : 64 - 8 * width(value.dtype);
  return static_cast<std::int64_t>(value.bits << unused) >> unused;
}

/// An integer goes straight to f32: by way of f64 it would round twice.
float to_float(Value value) {
  return is_float(value.dtype) ? static_cast<float>(to_double(value))
                               : static_cast<float>(to_integer(value));
}

}  // namespace

std::string type_name(DType dtype) {
  static constexpr std::array kNames = {"f32", "f16", "bf16", "f64", "i8",
                                        "u8",  "i16", "i32",  "i64", "bool"};
  return kNames[position(dtype)];
}

int width(DType dtype) {
  static constexpr std::array kWidths = {4, 2, 2, 8, 1, 1, 2, 4, 8, 1};
  return kWidths[position(dtype)];
}

bool is_float(DType dtype) { return dtype == f32 || dtype == f16 || dtype == bf16 || dtype == f64; }

DType promoted(DType a, DType b) {
  // What torch.promote_types gives. Rows and columns are in the order of kAllTypes.
  static constexpr std::array<std::array<DType, 10>, 10> kTable = {{
      {f32, f32, f32, f64, f32, f32, f32, f32, f32, f32},
      {f32, f16, f32, f64, f16, f16, f16, f16, f16, f16},
      {f32, f32, bf16, f64, bf16, bf16, bf16, bf16, bf16, bf16},
      {f64, f64, f64, f64, f64, f64, f64, f64, f64, f64},
      {f32, f16, bf16, f64, i8, i16, i16, i32, i64, i8},
      {f32, f16, bf16, f64, i16, u8, i16, i32, i64, u8},
      {f32, f16, bf16, f64, i16, i16, i16, i32, i64, i16},
      {f32, f16, bf16, f64, i32, i32, i32, i32, i64, i32},
      {f32, f16, bf16, f64, i64, i64, i64, i64, i64, i64},
      {f32, f16, bf16, f64, i8, u8, i16, i32, i64, boolean},
  }};
  return kTable[position(a)][position(b)];
}

bool may_store(DType result, DType out) {
  if (out == boolean) return result == boolean;
  return is_float(out) || !is_float(result);
}

Value load(DType dtype, const std::byte* address) {
  Value value{dtype, 0};
  std::memcpy(&value.bits, address, width(dtype));
  return value;
}

void store(Value value, std::byte* address) {
  std::memcpy(address, &value.bits, width(value.dtype));
}

Value value_of(const Number& number) {
  if (const auto* flag = std::get_if<bool>(&number.value())) return {boolean, *flag ? 1U : 0U};
  if (const auto* real = std::get_if<double>(&number.value())) return from_double(*real);
  return {i64, static_cast<std::uint64_t>(std::get<std::int64_t>(number.value()))};
}

Value convert(Value value, DType to) {
  if (to == boolean) return {boolean, is_zero(value) ? 0U : 1U};
  if (to == value.dtype) return value;
  if (to == f64) return from_double(to_double(value));
  if (to == f32) return from_float(to_float(value));
  if (is_float(to)) return {to, short_float(to).encode(to_float(value))};
  return wrap(to_integer(value), to);
}

double to_double(Value value) {
  if (value.dtype == f64) return std::bit_cast<double>(value.bits);
  if (value.dtype == f32) return std::bit_cast<float>(static_cast<std::uint32_t>(value.bits));
  if (is_float(value.dtype)) return short_float(value.dtype).decode(value.bits);
  return static_cast<double>(to_integer(value));
}

bool is_zero(Value value) { return to_double(value) == 0; }
bool is_nan(Value value) { return std::isnan(to_double(value)); }

std::string describe(Value value) {
  if (!is_float(value.dtype)) return fmt::format("{} ({:#x})", to_integer(value), value.bits);
  return fmt::format("{} ({:#x})", to_double(value), value.bits);
}

Value operator+(Value a, Value b) {
  if (a.dtype == f32) return from_float(to_float(a) + to_float(b));
  if (a.dtype == f64) return from_double(to_double(a) + to_double(b));
  if (a.dtype == boolean) return {boolean, a.bits | b.bits};
  return wrap(a.bits + b.bits, a.dtype);
}

Value operator*(Value a, Value b) {
  if (a.dtype == f32) return from_float(to_float(a) * to_float(b));
  if (a.dtype == f64) return from_double(to_double(a) * to_double(b));
  if (a.dtype == boolean) return {boolean, a.bits & b.bits};
  return wrap(a.bits * b.bits, a.dtype);
}

}  // namespace tilecast::test
