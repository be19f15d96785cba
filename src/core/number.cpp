#include "core/number.h"

#include <cmath>
#include <limits>
#include <utility>

#include "core/float16.h"

namespace tilecast {
namespace {

template <class T>
T as(const Number& number) {
  const T value = std::visit([](auto held) { return static_cast<T>(held); }, number.value());
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isnan(value)) return std::numeric_limits<T>::quiet_NaN();
  }
  return value;
}

template <class T>
FactorKind classify_as(const Element& element) {
  const T value = value_in<T>(element);
  if (value == 0) return FactorKind::zero;
  return value == 1 ? FactorKind::one : FactorKind::other;
}

}  // namespace

bool fits(const Number& number, DType dtype) {
  const auto* integer = std::get_if<std::int64_t>(&number.value());
  if (integer == nullptr) return true;
  switch (dtype) {
    case DType::i8:
      return std::in_range<std::int8_t>(*integer);
    case DType::u8:
      return std::in_range<std::uint8_t>(*integer);
    case DType::i16:
      return std::in_range<std::int16_t>(*integer);
    case DType::i32:
      return std::in_range<std::int32_t>(*integer);
    default:
      return true;
  }
}

Element to_element(const Number& number, DType dtype) {
  switch (dtype) {
    case DType::f32:
      return element_of(as<float>(number));
    case DType::f16:
      return element_of(f32_to_f16(as<float>(number)));
    case DType::bf16:
      return element_of(f32_to_bf16(as<float>(number)));
    case DType::f64:
      return element_of(as<double>(number));
    case DType::i8:
    case DType::u8:
      return element_of(as<std::uint8_t>(number));
    case DType::i16:
      return element_of(as<std::int16_t>(number));
    case DType::i32:
      return element_of(as<std::int32_t>(number));
    case DType::i64:
      return element_of(as<std::int64_t>(number));
    case DType::boolean:
      break;
  }
  return element_of(as<bool>(number));
}

FactorKind classify(const Element& element, DType dtype) {
  switch (dtype) {
    case DType::f32:
      return classify_as<float>(element);
    case DType::f64:
      return classify_as<double>(element);
    case DType::i16:
      return classify_as<std::int16_t>(element);
    case DType::i32:
      return classify_as<std::int32_t>(element);
    case DType::i64:
      return classify_as<std::int64_t>(element);
    default:
      return classify_as<std::uint8_t>(element);
  }
}

}  // namespace tilecast
