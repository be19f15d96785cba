// Makes the kernel the operator torch.ops.example.scale.
#include <ATen/ops/empty_like.h>
#include <torch/library.h>

#include "torch_npu/csrc/core/npu/NPUStream.h"
#include "torch_npu/csrc/framework/OpCommand.h"

extern "C" void launch_scale(void* stream, void* x, void* y, float factor, uint64_t length);

namespace {

at::Tensor scale(const at::Tensor& input, double factor) {
  TORCH_CHECK(input.scalar_type() == at::kFloat, "scale takes float32, not ", input.scalar_type());
  const at::Tensor x = input.contiguous();
  at::Tensor y = at::empty_like(x);
  aclrtStream stream = c10_npu::getCurrentNPUStream().stream(false);
  at_npu::native::OpCommand::RunOpApi("scale", [=] {
    launch_scale(stream, x.data_ptr(), y.data_ptr(), static_cast<float>(factor), x.numel());
    return 0;
  });
  return y;
}

}  // namespace

TORCH_LIBRARY(example, library) { library.def("scale(Tensor x, float factor) -> Tensor"); }
TORCH_LIBRARY_IMPL(example, PrivateUse1, library) { library.impl("scale", scale); }
