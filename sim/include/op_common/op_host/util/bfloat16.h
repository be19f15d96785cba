#pragma once

#include <cstdint>

#include "tilecast_sim/host/narrow_float.h"

namespace Ops {
namespace Base {

struct bfloat16 {
  bfloat16() = default;
  template <typename T>
  bfloat16(T number) : value(tilecast_sim::host::bfloat_bits(static_cast<float>(number))) {}

  operator float() const { return tilecast_sim::host::bfloat_value(value); }

  uint16_t value = 0;
};

}  // namespace Base
}  // namespace Ops
