#pragma once

#include <c10/core/Device.h>

#include "torch_npu/csrc/core/npu/NPUException.h"

namespace c10_npu {

inline c10::DeviceIndex device_count() noexcept { return 1; }
inline c10::DeviceIndex current_device() { return 0; }
C10_EXPORT void set_device(c10::DeviceIndex device);
C10_EXPORT void device_synchronize();

inline aclError GetDevice(int32_t* device) { return aclrtGetDevice(device); }
inline aclError SetDevice(c10::DeviceIndex device) { return aclrtSetDevice(device); }

}  // namespace c10_npu
