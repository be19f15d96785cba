#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/input_file.h"
#include "tilecast/tensor_view.h"
#include "tools/npy/npy.h"

namespace tilecast::npy {

/// An array in a file whose size is exactly what its layout says.
class ArrayFile {
 public:
  /// Opens `x.npy`, or raw data spelled as `x.bin:f16:8x2048`. Throws a ValueError that names it.
  static ArrayFile open(const std::string& argument);

  /// The type, shape and strides, with no data. Unlike `load`, this never costs a copy.
  ConstTensorView describe() const;

  /// The array in place, or a copy if it is misaligned or byte-swapped. Valid while this lives.
  ConstTensorView load();

 private:
  ArrayFile(InputFile file, const ArrayLayout& layout, const Dims& strides);

  ConstTensorView view_at(const void* data) const;

  InputFile file_;
  ArrayLayout layout_;
  Dims strides_;
  std::string_view data_;
  std::vector<char> copy_;
};

}  // namespace tilecast::npy
