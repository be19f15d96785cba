// NumPy's broadcast rule. C++14 without a library, like signature.h.
#pragma once

#include <cstdint>

namespace tilecast {

/// A size that only a later run will tell, as CANN writes it.
constexpr std::int64_t kUnknownSize = -1;

/// Someone else's sizes, outermost axis first.
struct ShapeView {
  const std::int64_t* sizes;
  std::int64_t rank;
};

/// Widens `result`, which has its final rank already, to cover `shape`. False if they clash.
/// `trailing` unit axes are imagined after those of `shape`. An unknown size that meets n > 1, or
/// 0, can only be 1 or the same, so the result is known.
constexpr bool broadcast_into(std::int64_t* result, std::int64_t rank, ShapeView shape,
                              int trailing = 0) {
  const std::int64_t first = rank - trailing - shape.rank;
  for (std::int64_t axis = 0; axis < shape.rank; ++axis) {
    const std::int64_t size = shape.sizes[axis];
    std::int64_t& wide = result[first + axis];
    if (size == 1) continue;
    if (wide == 1 || wide == kUnknownSize) wide = size;
    if (size != wide && size != kUnknownSize) return false;
  }
  return true;
}

/// Whether `shape` broadcasts to `target` without widening it. An unknown size gets the benefit of
/// the doubt.
constexpr bool expands_to(ShapeView shape, ShapeView target, int trailing = 0) {
  const std::int64_t first = target.rank - trailing - shape.rank;
  for (std::int64_t axis = 0; axis < shape.rank && first >= 0; ++axis) {
    const std::int64_t size = shape.sizes[axis];
    const std::int64_t wide = target.sizes[first + axis];
    if (size != wide && size != 1 && size != kUnknownSize && wide != kUnknownSize) return false;
  }
  return first >= 0;
}

}  // namespace tilecast
