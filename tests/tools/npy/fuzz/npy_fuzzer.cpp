// Any bytes must either be refused in one printable line, or give a layout that is safe to use and
// that survives being written and read again.
#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "tools/npy/npy.h"

namespace tilecast::npy {
namespace {

void require(bool condition) {
  if (!condition) std::abort();
}

void check(std::string_view file) {
  ArrayLayout layout;
  try {
    layout = parse_npy_header(file);
  } catch (const ValueError& error) {
    const std::string_view message = error.what();
    require(!message.empty());
    require(std::all_of(message.begin(), message.end(), [](char c) { return c >= ' '; }));
    return;
  }
  require(layout.data_offset <= file.size());
  require(layout.data_offset == npy_header_size(file.substr(0, kNpyPreambleSize)));
  require(data_size(layout.dtype, layout.shape) < SIZE_MAX - layout.data_offset);

  const ArrayLayout again = parse_npy_header(make_npy_header(layout.dtype, layout.shape));
  require(again.dtype == layout.dtype && again.shape == layout.shape);
}

}  // namespace
}  // namespace tilecast::npy

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  tilecast::npy::check({reinterpret_cast<const char*>(data), size});
  return 0;
}
