// Rounded division for kernels, from the vendor's library for operators.
#pragma once

#include <stdint.h>

namespace Ops {
namespace Base {

template <class T>
T CeilDiv(T a, T b) {
  return static_cast<T>((static_cast<uint64_t>(a) + b - 1) / b);
}
template <class T>
T CeilAlign(T a, T b) {
  return CeilDiv(a, b) * b;
}
template <class T>
T FloorDiv(T a, T b) {
  return a / b;
}
template <class T>
T FloorAlign(T a, T b) {
  return a - a % b;
}

}  // namespace Base
}  // namespace Ops
