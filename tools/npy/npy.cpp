#include "tools/npy/npy.h"

#include <array>
#include <bit>
#include <cctype>

#include "core/dtype.h"
#include "core/shape.h"
#include "tools/npy/npy_dictionary.h"

namespace tilecast::npy {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::size_t kVersionOffset = kMagic.size();
constexpr std::size_t kLengthOffset = kVersionOffset + 2;
constexpr std::size_t kAlignment = 64;

/// A plain array's header is under 2 KiB, so a length beyond this is not worth reading.
constexpr std::size_t kMaxTextSize = std::size_t{1} << 20;

constexpr char kNativeOrder = std::endian::native == std::endian::little ? '<' : '>';
constexpr char kSwappedOrder = kNativeOrder == '<' ? '>' : '<';

/// NumPy's codes in the order of kDTypes. ml_dtypes saves bfloat16 as two-byte void.
constexpr std::array<std::string_view, kDTypes.size()> kTypeCodes = {"f4", "f2", "V2", "f8", "i1",
                                                                     "u1", "i2", "i4", "i8", "b1"};

void require_header_bytes(std::string_view file, std::size_t count) {
  if (file.size() < count) throw ValueError("truncated: the file ends inside its header");
}

void check_magic(std::string_view file) {
  if (file.empty()) throw ValueError("the file is empty");
  if (kMagic.starts_with(file.substr(0, kMagic.size()))) return;
  if (file.starts_with("PK\x03\x04") || file.starts_with("PK\x05\x06")) {
    throw ValueError("a zip archive such as .npz, not a .npy file; unzip it first");
  }
  throw ValueError("not a .npy file; raw data needs its dtype and shape, as in x.bin:f16:8x2048");
}

/// Where the dictionary starts: its length takes two bytes in version 1, and four later.
std::size_t text_offset(std::string_view file) {
  check_magic(file);
  require_header_bytes(file, kLengthOffset);
  const int major = static_cast<unsigned char>(file[kVersionOffset]);
  const int minor = static_cast<unsigned char>(file[kVersionOffset + 1]);
  if (major < 1 || major > 3 || minor != 0) {
    throw ValueError(".npy version " + std::to_string(major) + "." + std::to_string(minor) +
                     " is not supported; 1.0, 2.0 and 3.0 are");
  }
  return kLengthOffset + (major == 1 ? 2 : 4);
}

/// Text from a file, made fit for a one-line message.
std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 20;
  std::string result;
  for (const char c : text.substr(0, kLongest)) {
    result += std::isprint(static_cast<unsigned char>(c)) != 0 ? c : '?';
  }
  return text.size() > kLongest ? result + "..." : result;
}

DType dtype_described(std::string_view descr) {
  const bool has_order = descr.find_first_of("<>|=") == 0;
  const std::string_view code = descr.substr(has_order ? 1 : 0);
  // NumPy's own void type has no byte order, and says nothing of what its bytes mean.
  if (code == "V2" && descr[0] != '<' && descr[0] != '>') {
    throw ValueError("dtype '" + excerpt(descr) +
                     "' is untyped bytes; if they are bf16, save array.view(ml_dtypes.bfloat16)");
  }
  for (const DTypeInfo& info : kDTypes) {
    if (kTypeCodes[index_of(info.dtype)] == code) return info.dtype;
  }
  if (code.starts_with('O')) throw ValueError("object arrays are not supported");
  if (code.starts_with('c')) throw ValueError("complex arrays are not supported");
  std::string message = "dtype '" + excerpt(descr) + "' is not supported; the dtypes are";
  for (const DTypeInfo& info : kDTypes) message.append(" ").append(info.name);
  throw ValueError(message);
}

std::string python_tuple(const Dims& shape) {
  std::string text = to_string(shape);
  text.front() = '(';
  text.pop_back();
  return text + (shape.size() == 1 ? ",)" : ")");
}

}  // namespace

std::size_t data_size(DType dtype, const Dims& shape) {
  const auto count = element_count(shape);
  if (!count) throw ValueError("the shape " + to_string(shape) + " is too large");
  return static_cast<std::size_t>(*count) * size_of(dtype);
}

std::size_t npy_header_size(std::string_view file) {
  const std::size_t offset = text_offset(file);
  require_header_bytes(file, offset);
  std::size_t length = 0;
  for (std::size_t i = offset; i-- > kLengthOffset;) {
    length = (length << 8) | static_cast<unsigned char>(file[i]);
  }
  if (length > kMaxTextSize) {
    throw ValueError("malformed .npy header: it claims to be " + std::to_string(length) +
                     " bytes long");
  }
  return offset + length;
}

ArrayLayout parse_npy_header(std::string_view file) {
  const std::size_t size = npy_header_size(file);
  require_header_bytes(file, size);
  const auto dictionary = parse_npy_dictionary(file.substr(0, size).substr(text_offset(file)));
  const DType dtype = dtype_described(dictionary.descr);
  if (!element_count(dictionary.shape)) {
    throw ValueError("the shape " + to_string(dictionary.shape) + " is too large");
  }
  return {.dtype = dtype,
          .shape = dictionary.shape,
          .fortran_order = dictionary.fortran_order,
          .byte_swapped = dictionary.descr[0] == kSwappedOrder && size_of(dtype) > 1,
          .data_offset = size};
}

std::string make_npy_header(DType dtype, const Dims& shape) {
  std::string text = "{'descr': '";
  text += size_of(dtype) == 1 ? '|' : kNativeOrder;
  text += kTypeCodes[index_of(dtype)];
  text += "', 'fortran_order': False, 'shape': " + python_tuple(shape) + ", }";
  const std::size_t unpadded = kLengthOffset + 2 + text.size() + 1;
  text.append((kAlignment - unpadded % kAlignment) % kAlignment, ' ');
  text += '\n';

  // Version 1.0 is always enough: 64 axes come nowhere near its limit of 64 KiB.
  std::string header(kMagic);
  header += {1, 0, static_cast<char>(text.size() & 0xFF), static_cast<char>(text.size() >> 8)};
  return header + text;
}

}  // namespace tilecast::npy
