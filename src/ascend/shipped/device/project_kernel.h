// The kernel of an operator project, which is built once for each type and each form's tiling key.
#pragma once

#include "ascend/shipped/device/kernel.h"

namespace tilecast {
namespace ascend {

template <Storage Value>
struct StoredAs {
  static constexpr Storage kValue = Value;
};

// clang-format off
template <class T> struct StorageOf;
template <> struct StorageOf<float> : StoredAs<Storage::f32> {};
template <> struct StorageOf<half> : StoredAs<Storage::f16> {};
template <> struct StorageOf<bfloat16_t> : StoredAs<Storage::bf16> {};
template <> struct StorageOf<int8_t> : StoredAs<Storage::i8> {};
template <> struct StorageOf<uint8_t> : StoredAs<Storage::u8> {};
template <> struct StorageOf<int16_t> : StoredAs<Storage::i16> {};
template <> struct StorageOf<int32_t> : StoredAs<Storage::i32> {};
template <> struct StorageOf<int64_t> : StoredAs<Storage::i64> {};
template <> struct StorageOf<bool> : StoredAs<Storage::boolean> {};
// clang-format on

template <int Form, class Forms>
struct FormAt;

template <int Form, class First, class... Rest>
struct FormAt<Form, formula::Forms<First, Rest...>> : FormAt<Form - 1, formula::Forms<Rest...>> {};

template <class First, class... Rest>
struct FormAt<0, formula::Forms<First, Rest...>> {
  using Type = First;
};

/// `operands` has the output first, and T is its type.
template <class Op, int Form, class T>
TILECAST_DEVICE void run_form(const Tiling& tiling, GM_ADDR const* operands) {
  using Formula = typename FormAt<Form, typename Op::Forms>::Type;
  if (tiling.tiles == 0) return;
  run_tiles<Formula, LanesFor<Formula, StorageOf<T>::kValue>>(tiling, operands);
}

}  // namespace ascend
}  // namespace tilecast
