// The chip's sizes in bytes for kernels, from the vendor's library for operators.
#pragma once

#include "kernel_operator.h"

namespace Ops {
namespace Base {

constexpr uint32_t GetUbBlockSize() { return 32; }
constexpr uint32_t GetVRegSize() { return 256; }

}  // namespace Base
}  // namespace Ops
