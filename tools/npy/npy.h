// NumPy's .npy format, versions 1.0 to 3.0, as functions of bytes. Bad data throws ValueError.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "tilecast/dims.h"
#include "tilecast/dtype.h"

namespace tilecast::npy {

/// How a dense array lies in a file. Raw data is described in the same way, without an offset.
struct ArrayLayout {
  DType dtype = DType::f32;
  Dims shape;  ///< Always has an `element_count`.
  bool fortran_order = false;
  bool byte_swapped = false;  ///< The byte order is not this machine's.
  std::size_t data_offset = 0;
};

std::size_t data_size(DType dtype, const Dims& shape);

/// Enough of the start of a file to tell how long its header is.
inline constexpr std::size_t kNpyPreambleSize = 12;

/// The offset of the data, given at least the first kNpyPreambleSize bytes or else the whole file.
std::size_t npy_header_size(std::string_view file);

/// Reads the header at the start of `file`. The data need not follow.
ArrayLayout parse_npy_header(std::string_view file);

/// The header of a row-major array in this machine's byte order, padded to a multiple of 64 bytes.
std::string make_npy_header(DType dtype, const Dims& shape);

}  // namespace tilecast::npy
