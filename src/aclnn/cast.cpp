#include "aclnn/cast.h"

#include <cmath>
#include <limits>
#include <vector>

#include "core/dtype.h"
#include "core/float_mode.h"
#include "core/shape.h"
#include "tilecast/tilecast.h"

namespace tilecast::aclnn {
namespace {

void copy_view(const ConstTensorView& from, const TensorView& to) { where(true, from, false, to); }

template <class T>
T truncated(double value) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(value)) return 0;
  if (value <= static_cast<double>(Limits::min())) return Limits::min();
  return value >= static_cast<double>(Limits::max()) ? Limits::max() : static_cast<T>(value);
}

std::uint8_t truth(double value) { return value != 0 ? 1 : 0; }

template <class T, T (*Narrow)(double) = truncated<T>>
void cast_as(const ConstTensorView& from, const TensorView& to) {
  constexpr std::int64_t kChunk = 4096;
  const IeeeMode ieee;
  const auto* bytes = static_cast<const std::byte*>(from.data());
  std::vector<T> narrow(element_count(from.shape()).value_or(0));
  std::vector<double> wide(kChunk);
  for (std::int64_t done = 0; done < std::ssize(narrow); done += kChunk) {
    const std::int64_t count = std::min(kChunk, std::ssize(narrow) - done);
    copy_view({bytes + done * size_of(from.dtype()), from.dtype(), {count}},
              {wide.data(), {count}});
    std::transform(wide.begin(), wide.begin() + count, narrow.begin() + done, Narrow);
  }
  copy_view({narrow.data(), to.dtype(), to.shape()}, to);
}

}  // namespace

void cast_to_lower_kind(const ConstTensorView& from, const TensorView& to) {
  switch (to.dtype()) {
    case DType::i8:
      return cast_as<std::int8_t>(from, to);
    case DType::u8:
      return cast_as<std::uint8_t>(from, to);
    case DType::i16:
      return cast_as<std::int16_t>(from, to);
    case DType::i32:
      return cast_as<std::int32_t>(from, to);
    case DType::i64:
      return cast_as<std::int64_t>(from, to);
    default:
      return cast_as<std::uint8_t, truth>(from, to);
  }
}

}  // namespace tilecast::aclnn
