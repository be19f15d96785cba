#include "tools/npy/array_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "api/operand_spec.h"
#include "core/dtype.h"
#include "core/shape.h"

namespace tilecast::npy {
namespace {

/// Where `:dtype:shape` starts in the name of raw data. File names may hold colons too, so an
/// argument that names a file as it stands is never split.
std::optional<std::size_t> find_raw_spec(const std::string& argument) {
  if (access(argument.c_str(), F_OK) == 0) return {};
  std::string_view rest = without_operand_flags(argument);
  for (int field = 0; field < 2; ++field) {
    const std::size_t colon = rest.rfind(':');
    if (colon == std::string_view::npos) return {};
    rest = rest.substr(0, colon);
  }
  if (argument.ends_with(".npy") || argument.find('/', rest.size()) != std::string::npos) return {};
  return rest.size();
}

template <std::size_t kSize>
void swap_bytes(std::span<char> data) {
  for (std::size_t at = 0; at < data.size(); at += kSize) {
    std::reverse(data.data() + at, data.data() + at + kSize);
  }
}

void swap_bytes(std::span<char> data, int element_size) {
  if (element_size == 2) swap_bytes<2>(data);
  if (element_size == 4) swap_bytes<4>(data);
  if (element_size == 8) swap_bytes<8>(data);
}

}  // namespace

ArrayFile ArrayFile::open(const std::string& argument) {
  const auto spec_start = find_raw_spec(argument);
  const std::string path = argument.substr(0, spec_start.value_or(argument.size()));
  try {
    InputFile file(path);
    if (spec_start) {
      const OperandSpec spec = parse_operand_spec(argument.substr(*spec_start + 1));
      return {std::move(file), {.dtype = spec.dtype, .shape = spec.shape}, spec.strides};
    }
    const ArrayLayout layout =
        parse_npy_header(file.first(npy_header_size(file.first(kNpyPreambleSize))));
    return {std::move(file), layout,
            dense_spec(layout.dtype, layout.shape, layout.fortran_order).strides};
  } catch (const Error& error) {
    throw ValueError(fmt::format("{}: {}", path, error.what()));
  } catch (const std::system_error& error) {
    throw ValueError(fmt::format("{}: {}", path, error.what()));
  }
}

ArrayFile::ArrayFile(InputFile file, const ArrayLayout& layout, const Dims& strides)
    : file_(std::move(file)), layout_(layout), strides_(strides) {
  const std::size_t size = data_size(layout.dtype, layout.shape);
  // Asking for a byte more shows up a shape that is too small, which would drop data unnoticed.
  data_ = file_.first(layout.data_offset + size + 1).substr(layout.data_offset);
  if (data_.size() == size) return;
  const std::string need = fmt::format("{} {} needs {} bytes of data", name_of(layout.dtype),
                                       to_string(layout.shape), size);
  if (data_.size() > size) throw ValueError(need + ", but the file has more");
  throw ValueError(fmt::format("truncated: {}, but the file has {}", need, data_.size()));
}

ConstTensorView ArrayFile::describe() const { return view_at(nullptr); }

ConstTensorView ArrayFile::load() {
  const int element_size = size_of(layout_.dtype);
  const bool aligned = reinterpret_cast<std::uintptr_t>(data_.data()) % element_size == 0;
  if (aligned && !layout_.byte_swapped) return view_at(data_.data());
  copy_.assign(data_.begin(), data_.end());
  if (layout_.byte_swapped) swap_bytes(copy_, element_size);
  return view_at(copy_.data());
}

ConstTensorView ArrayFile::view_at(const void* data) const {
  return {data, layout_.dtype, layout_.shape, strides_};
}

}  // namespace tilecast::npy
