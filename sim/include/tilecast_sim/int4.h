// The 4-bit integer. Tensors hold two in a byte, the first in the low bits.
#pragma once

#include <stdint.h>

#include <type_traits>

namespace tilecast_sim {

class Int4 {
 public:
  Int4() = default;
  constexpr Int4(int32_t value) : bits_(static_cast<uint8_t>(value & 15)) {}
  constexpr operator int8_t() const { return static_cast<int8_t>((bits_ ^ 8) - 8); }

 private:
  uint8_t bits_;
};

/// The room that an element takes in a tensor.
template <class T>
constexpr uint64_t element_bits() {
  return std::is_same<T, Int4>::value ? 4 : 8 * sizeof(T);
}

}  // namespace tilecast_sim

using int4b_t = tilecast_sim::Int4;

namespace AscendC {
using ::int4b_t;
}  // namespace AscendC
