// What the parts of libtorch_npu.so share.
#pragma once

#include <ATen/core/Tensor.h>
#include <c10/core/Allocator.h>

#include "torch_npu/csrc/core/npu/NPUStream.h"

namespace tilecast_npu {

inline const c10::Device kDevice(c10::DeviceType::PrivateUse1, 0);

/// Checks the index, and gives this thread ACL's context.
void use_device(c10::DeviceIndex index = 0);

c10::Allocator* allocator();

/// Keeps as much of the content as fits.
void resize_storage(const c10::Storage& storage, std::size_t bytes);

/// On the current stream. If one side is the host's, this waits for that stream.
void copy_bytes(void* to, const void* from, std::size_t bytes);

/// As `to.copy_(from)`, where at least one is on the device.
void copy(const at::Tensor& to, const at::Tensor& from);

}  // namespace tilecast_npu
