#pragma once

#include <ATen/ops/empty.h>

#include <string>
#include <vector>

#include "torch_npu/csrc/framework/OpCommand.h"

// Extensions rely on the real headers to make these global.
using std::string;
using std::vector;

namespace at_npu::native {

/// Makes outputs. Every tensor of the stand-in has the format ND.
struct OpPreparation {
  static at::Tensor apply_tensor_without_format(c10::IntArrayRef sizes,
                                                const c10::TensorOptions& options) {
    return at::empty(sizes, options);
  }
  static at::Tensor apply_tensor_without_format(const at::Tensor& like, c10::IntArrayRef sizes) {
    return at::empty(sizes, like.options());
  }
  static at::Tensor apply_tensor_without_format(const at::Tensor& like) {
    return at::empty(like.sizes(), like.options());
  }
};

}  // namespace at_npu::native
