#pragma once

#include <cstdint>

#include "tilecast_sim/host/narrow_float.h"

namespace Ops {
namespace Base {

/// As in CANN, a uint16_t is taken as the bits, and any other number as the value.
struct fp16_t {
  fp16_t() = default;
  fp16_t(uint16_t bits) : val(bits) {}
  template <typename T>
  fp16_t(T number) : val(tilecast_sim::host::half_bits(static_cast<float>(number))) {}

  float toFloat() const { return tilecast_sim::host::half_value(val); }
  operator float() const { return toFloat(); }

  uint16_t val = 0;
};

}  // namespace Base
}  // namespace Ops
