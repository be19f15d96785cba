#pragma once

#include <cstdint>

namespace ge {

using Status = uint32_t;

// Programs often define macros of these names, before or after this header.
#ifndef SUCCESS
constexpr Status SUCCESS = 0;
#endif
#ifndef FAILED
constexpr Status FAILED = 0xFFFFFFFF;
#endif

}  // namespace ge
