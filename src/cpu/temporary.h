#pragma once

#include <cstddef>
#include <memory>

#include "core/dtype.h"
#include "core/shape.h"
#include "tilecast/tensor_view.h"

namespace tilecast::cpu {

/// A dense tensor that owns its memory, which is not cleared.
class Temporary {
 public:
  Temporary(DType dtype, const Dims& shape)
      : bytes_(std::make_unique_for_overwrite<std::byte[]>(element_count(shape).value_or(0) *
                                                           size_of(dtype))),
        view_(bytes_.get(), dtype, shape) {}

  const TensorView& view() const { return view_; }

 private:
  std::unique_ptr<std::byte[]> bytes_;
  TensorView view_;
};

}  // namespace tilecast::cpu
