#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>
#include <variant>

#include "tilecast/error.h"
#include "tilecast/tensor_view.h"

namespace tilecast {

/// A plain number. It has a kind (bool, integer or float) but no width: it takes the type of the
/// tensors it meets.
class Number {
 public:
  using Value = std::variant<bool, std::int64_t, double>;

  template <std::same_as<bool> T>
  Number(T value) : value_(value) {}

  template <std::floating_point T>
  Number(T value) : value_(static_cast<double>(value)) {}

  template <std::integral T>
  requires(!std::same_as<T, bool>) Number(T value) : value_(static_cast<std::int64_t>(value)) {
    if constexpr (std::is_unsigned_v<T> && sizeof(T) == sizeof(std::int64_t)) {
      if (static_cast<std::int64_t>(value) < 0) throw ValueError("a plain integer must fit in i64");
    }
  }

  const Value& value() const { return value_; }

 private:
  Value value_;
};

/// An operator's input: a tensor or a plain number.
///
/// Like `std::string_view`, it is meant for parameters: it refers to the view that it was made from
/// and must not outlive it.
class Operand {
 public:
  Operand(const ConstTensorView& tensor) : tensor_(&tensor) {}

  template <std::convertible_to<Number> T>
  Operand(T number) : number_(number) {}

  /// Null for a plain number.
  const ConstTensorView* tensor() const { return tensor_; }
  const Number& number() const { return number_; }

 private:
  const ConstTensorView* tensor_ = nullptr;
  Number number_ = false;
};

}  // namespace tilecast
