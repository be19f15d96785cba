// Plain numbers as elements of a type.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "core/dtype.h"
#include "core/signature.h"
#include "tilecast/operand.h"

namespace tilecast {

/// One value of any type, in the first bytes.
struct alignas(8) Element {
  std::array<std::byte, 8> bytes;
};

template <class T>
Element element_of(T value) {
  Element element{};
  std::memcpy(element.bytes.data(), &value, sizeof value);
  return element;
}

template <class T>
T value_in(const Element& element) {
  T value;
  std::memcpy(&value, element.bytes.data(), sizeof value);
  return value;
}

inline Kind kind_of(const Number& number) {
  if (std::holds_alternative<double>(number.value())) return Kind::floating;
  return std::holds_alternative<bool>(number.value()) ? Kind::boolean : Kind::integer;
}

/// The type that a number has when no tensor of its kind gives it one.
constexpr DType default_type(Kind kind) {
  if (kind == Kind::floating) return DType::f32;
  return kind == Kind::integer ? DType::i64 : DType::boolean;
}

/// False only for an integer outside the range of an integer type.
bool fits(const Number& number, DType dtype);

/// `number` must fit, and may be a float only if `dtype` is. Every NaN becomes the same quiet one.
Element to_element(const Number& number, DType dtype);

/// For an element of a computing type.
FactorKind classify(const Element& element, DType dtype);

}  // namespace tilecast
