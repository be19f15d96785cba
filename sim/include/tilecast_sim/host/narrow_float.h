// 16-bit floats for host code, which does not see the kernel's types.
#pragma once

#include <cstdint>

namespace tilecast_sim {
namespace host {

uint16_t half_bits(float value);
float half_value(uint16_t bits);
uint16_t bfloat_bits(float value);
float bfloat_value(uint16_t bits);

}  // namespace host
}  // namespace tilecast_sim
