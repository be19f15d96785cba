// Single values and their arithmetic, as docs/operators.md states it. Nothing here may use the
// library's own conversions or tables: this is what they are compared with.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include "tilecast/dtype.h"
#include "tilecast/operand.h"

namespace tilecast::test {

inline constexpr std::array<DType, 10> kAllTypes = {
    DType::f32, DType::f16, DType::bf16, DType::f64, DType::i8,
    DType::u8,  DType::i16, DType::i32,  DType::i64, DType::boolean};

std::string type_name(DType dtype);
int width(DType dtype);  ///< In bytes.
bool is_float(DType dtype);
DType promoted(DType a, DType b);
bool may_store(DType result, DType out);

/// One element, as it lies in memory.
struct Value {
  DType dtype;
  std::uint64_t bits;
};

Value load(DType dtype, const std::byte* address);
void store(Value value, std::byte* address);

/// As a bool, an i64 or an f64.
Value value_of(const Number& number);
Value convert(Value value, DType to);
double to_double(Value value);

bool is_zero(Value value);
bool is_nan(Value value);
std::string describe(Value value);

/// Both sides have the same type, which is not a 16-bit float.
Value operator+(Value a, Value b);
Value operator*(Value a, Value b);

}  // namespace tilecast::test
