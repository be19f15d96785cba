#include "formula/scalar.h"

#include <cmath>
#include <limits>

#include "core/float16.h"
#include "formula/primitive_table.h"

namespace tilecast::formula {
namespace {

template <class T>
Element saturated(double value) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(value)) return {};
  if (value <= static_cast<double>(Limits::min())) return element_of(Limits::min());
  if (value >= static_cast<double>(Limits::max())) return element_of(Limits::max());
  return element_of(static_cast<T>(value));
}

Element cast(const Element& element, DType from, DType to) {
  return is_float(from) ? from_real(real_in(element, from), to)
                        : from_integer(integer_in(element, from), to);
}

}  // namespace

std::int64_t integer_in(const Element& element, DType dtype) {
  switch (dtype) {
    case DType::i8:
      return value_in<std::int8_t>(element);
    case DType::u8:
      return value_in<std::uint8_t>(element);
    case DType::i16:
      return value_in<std::int16_t>(element);
    case DType::i32:
      return value_in<std::int32_t>(element);
    case DType::i64:
      return value_in<std::int64_t>(element);
    default:
      return value_in<std::uint8_t>(element) != 0 ? 1 : 0;
  }
}

double real_in(const Element& element, DType dtype) {
  switch (dtype) {
    case DType::f32:
      return value_in<float>(element);
    case DType::f16:
      return f16_to_f32(value_in<std::uint16_t>(element));
    case DType::bf16:
      return bf16_to_f32(value_in<std::uint16_t>(element));
    case DType::f64:
      return value_in<double>(element);
    default:
      return static_cast<double>(integer_in(element, dtype));
  }
}

Element from_integer(std::int64_t value, DType dtype) {
  switch (dtype) {
    case DType::i8:
    case DType::u8:
      return element_of(static_cast<std::uint8_t>(value));
    case DType::i16:
      return element_of(static_cast<std::int16_t>(value));
    case DType::i32:
      return element_of(static_cast<std::int32_t>(value));
    case DType::i64:
      return element_of(value);
    case DType::boolean:
      return element_of(value != 0);
    case DType::f64:
      return element_of(static_cast<double>(value));
    default:
      // Straight to f32: by way of f64, a large i64 would round twice.
      return from_real(static_cast<float>(value), dtype);
  }
}

Element from_real(double value, DType dtype) {
  switch (dtype) {
    case DType::f32:
      return element_of(static_cast<float>(value));
    case DType::f16:
      return element_of(f32_to_f16(static_cast<float>(value)));
    case DType::bf16:
      return element_of(f32_to_bf16(static_cast<float>(value)));
    case DType::f64:
      return element_of(value);
    case DType::i8:
      return saturated<std::int8_t>(value);
    case DType::u8:
      return saturated<std::uint8_t>(value);
    case DType::i16:
      return saturated<std::int16_t>(value);
    case DType::i32:
      return saturated<std::int32_t>(value);
    case DType::i64:
      return saturated<std::int64_t>(value);
    case DType::boolean:
      break;
  }
  return element_of(value != 0);
}

Element leaf_value(const Step& step, std::span<const Element> inputs,
                   std::span<const Element> uniforms) {
  if (step.primitive == Primitive::constant) return step.value;
  const Element& value = (step.primitive == Primitive::input ? inputs : uniforms)[step.index];
  // Any byte but 0 is true, and results are 0 or 1.
  return step.type == DType::boolean ? cast(value, step.type, step.type) : value;
}

Element apply(const Step& step, DType from, const Element& a, const Element& b, const Element& c) {
  if (step.primitive == Primitive::cast) return cast(a, from, step.type);
  if (step.primitive == Primitive::where) return integer_in(a, from) != 0 ? b : c;

  const Meaning& meaning = info_of(step.primitive).meaning;
  if (from == DType::f32 && meaning.single != nullptr) {
    return element_of(meaning.single(value_in<float>(a), value_in<float>(b)));
  }
  if (is_float(from)) {
    // f64 has more than twice the digits of f32, so an exact step that is done in f64 and then
    // rounded gives the bits that f32 would.
    return from_real(meaning.real(real_in(a, from), real_in(b, from), real_in(c, from)), step.type);
  }
  if (meaning.integer == nullptr) return cast(a, from, step.type);  // It is whole already.
  const std::int64_t result =
      meaning.integer(integer_in(a, from), integer_in(b, from), integer_in(c, from));
  const bool is_not = from == DType::boolean && step.primitive == Primitive::bit_not;
  return from_integer(is_not ? result & 1 : result, step.type);
}

}  // namespace tilecast::formula
