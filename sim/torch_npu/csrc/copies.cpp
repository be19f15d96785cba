// A copy touches only its view's own bytes, so the checks see no more than a card would do.
#include <ATen/EmptyTensor.h>
#include <ATen/MemoryOverlap.h>

#include <algorithm>
#include <vector>

#include "device.h"

namespace tilecast_npu {
namespace {

struct Axis {
  std::int64_t size;
  std::int64_t stride;  ///< In bytes.
};

/// Copies `bytes` at each point of the axes. The last is the outermost.
void copy_along(c10::ArrayRef<Axis> axes, char* to, const char* from, std::int64_t bytes) {
  if (axes.empty()) return copy_bytes(to, from, bytes);
  const Axis outer = axes.back();
  for (std::int64_t i = 0; i < outer.size; ++i) {
    copy_along(axes.slice(0, axes.size() - 1), to + i * outer.stride, from + i * outer.stride,
               bytes);
  }
}

/// The two must have the same layout.
void copy_alike(const at::Tensor& to, const at::Tensor& from) {
  std::int64_t bytes = to.element_size();
  std::vector<Axis> axes;
  for (std::int64_t i = 0; i < to.dim(); ++i) {
    if (to.size(i) > 1 && to.stride(i) != 0) axes.push_back({to.size(i), to.stride(i) * bytes});
  }
  std::sort(axes.begin(), axes.end(), [](Axis a, Axis b) { return a.stride < b.stride; });
  c10::ArrayRef<Axis> outer = axes;
  for (; !outer.empty() && outer[0].stride == bytes; outer = outer.slice(1)) bytes *= outer[0].size;
  copy_along(outer, static_cast<char*>(to.mutable_data_ptr()),
             static_cast<const char*>(from.const_data_ptr()), bytes);
}

bool are_alike(const at::Tensor& a, const at::Tensor& b) {
  return a.dtype() == b.dtype() && a.sizes() == b.sizes() && a.strides() == b.strides() &&
         a.is_conj() == b.is_conj() && a.is_neg() == b.is_neg();
}

at::Tensor host_tensor_like(const at::Tensor& tensor) {
  at::Tensor host(
      at::detail::empty_strided_cpu(tensor.sizes(), tensor.strides(), tensor.scalar_type()));
  host._set_conj(tensor.is_conj());
  host._set_neg(tensor.is_neg());
  return host;
}

at::Tensor on_host(const at::Tensor& tensor) {
  if (tensor.is_cpu()) return tensor;
  at::Tensor host = host_tensor_like(tensor);
  copy_alike(host, tensor);
  return host;
}

}  // namespace

void copy_bytes(void* to, const void* from, std::size_t bytes) {
  NPU_CHECK_ERROR(
      aclrtMemcpyAsync(to, bytes, from, bytes, ACL_MEMCPY_DEFAULT, c10_npu::getCurrentNPUStream()));
}

void copy(const at::Tensor& to, const at::Tensor& from) {
  at::assert_no_internal_overlap(to);
  at::assert_no_partial_overlap(to, from);
  const at::Tensor source = from.expand(to.sizes());
  if (to.numel() == 0) return;
  if (are_alike(to, source)) {
    copy_alike(to, source);
    if (!to.is_cpu() && !from.is_cpu()) return;
  } else if (to.is_cpu()) {
    to.copy_(on_host(from));
  } else {
    copy_alike(to, host_tensor_like(to).copy_(on_host(from)));
  }
  c10_npu::getCurrentNPUStream().synchronize();
}

}  // namespace tilecast_npu
