// Small questions about shapes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/broadcast.h"
#include "tilecast/dims.h"

namespace tilecast {

/// The most elements that a tensor may have, and the furthest that its strides may reach. It is far
/// beyond any memory, and low enough that sums of byte offsets cannot overflow.
inline constexpr std::int64_t kMaxElements = std::int64_t{1} << 56;

/// Nothing if a size is negative, or if the non-zero sizes multiply to more than kMaxElements.
inline std::optional<std::int64_t> element_count(const Dims& shape) {
  std::int64_t product = 1;
  bool empty = false;
  for (const std::int64_t size : shape) {
    if (size == 0) {
      empty = true;
    } else if (size < 0 || __builtin_mul_overflow(product, size, &product)) {
      return std::nullopt;
    }
  }
  if (product > kMaxElements) return std::nullopt;
  return empty ? 0 : product;
}

inline ShapeView view_of(const Dims& shape) { return {shape.data(), shape.size()}; }

/// As in "[4096, 3]".
inline std::string to_string(const Dims& dims) {
  std::string text = "[";
  for (int axis = 0; axis < dims.size(); ++axis) {
    if (axis > 0) text += ", ";
    text += std::to_string(dims[axis]);
  }
  return text + "]";
}

}  // namespace tilecast
