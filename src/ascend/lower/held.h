// A step's value, in each of the forms that a later step may want. The builder drops the calls of
// the forms that nothing reads, so a form costs nothing until it is used.
#pragma once

#include <optional>

#include "ascend/lower/builder.h"

namespace tilecast::ascend::lowering {

/// The chip has no arithmetic on bytes, so two neighbours are computed on as one 16-bit word.
struct Planes {
  Term low;   ///< Its low byte is the first neighbour.
  Term high;  ///< Its high byte is the second neighbour, and its low byte is 0.
  Term top;   ///< Its low byte is the second neighbour.
};

/// The form in which a byte or a bool was made. The others take more calls.
enum class Origin : std::uint8_t { stored, planes, halves, mask };

struct Held {
  DType type = DType::f32;
  Term stored = {};  ///< As in memory. A bool is 0 or 1. Of 64 bits, it is the low word.
  Term high = {};    ///< The high word of 64 bits.
  /// The same number as f16. Bytes, bools and f16 always have it.
  std::optional<Term> exact = {};
  /// An f32 rounded to f16, if that can be had without the f32.
  std::optional<Term> rounded = {};
  /// An f32 plus 1, if that takes fewer calls than the f32 itself.
  std::optional<Term> plus_one = {};
  Origin origin = Origin::stored;
  Planes planes = {};
  Mask mask = {};   ///< Of a bool.
  Term loose = {};  ///< A bool as f16, in which any whole number above 0 is true.
};

constexpr bool is_byte(DType type) { return type == DType::i8 || type == DType::u8; }

Held hold_input(Builder& builder, int index, DType type);
Held hold_constant(Builder& builder, const Element& value, DType type);
Held hold_uniform(Builder& builder, int index, DType type);
/// What an output stores.
Term stored_form(const Held& held);

/// For any type but those of 64 bits. A bool must be 0 or 1.
Held from_stored(DType type, const Term& stored);
Held from_words(DType type, const Term& low, const Term& high);
/// For f32, f16 or a byte, which must hold the number.
Held from_halves(DType type, const Term& halves);
Held from_planes(DType type, const Term& low, const Term& high);
Held from_mask(const Mask& mask);
/// A bool that is true for any byte but 0.
Held from_any_bytes(const Term& bytes);

}  // namespace tilecast::ascend::lowering
