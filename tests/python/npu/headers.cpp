// Uses the stand-in's headers that the example does not.
#include <torch/library.h>

#include "third_party/acl/inc/acl/acl.h"
#include "torch_npu/csrc/core/npu/NPUGuard.h"
#include "torch_npu/csrc/framework/utils/OpAdapter.h"

namespace {

at::Tensor copy(const at::Tensor& x, int64_t status) {
  TORCH_CHECK(torch_npu::utils::is_npu(x));
  const c10_npu::NPUGuard device(x.device());
  const c10_npu::NPUStream side = c10_npu::getNPUStreamFromPool();
  const c10_npu::NPUStreamGuard guard(side);
  TORCH_CHECK(c10_npu::getCurrentNPUStream() != c10_npu::getDefaultNPUStream());

  at::Tensor y = at_npu::native::OpPreparation::apply_tensor_without_format(x);
  at_npu::native::OpCommand command;
  command.Name(string("Copy")).SetCustomHandler([&] {
    NPU_CHECK_ERROR(aclrtMemcpyAsync(y.data_ptr(), y.nbytes(), x.data_ptr(), x.nbytes(),
                                     ACL_MEMCPY_DEVICE_TO_DEVICE, side));
    return static_cast<int>(status);
  });
  command.Run();
  side.synchronize();
  return y;
}

}  // namespace

TORCH_LIBRARY(headers, library) { library.def("copy", copy); }
