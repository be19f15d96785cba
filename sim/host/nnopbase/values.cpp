#include "sim/host/nnopbase/values.h"

#include <algorithm>
#include <cstring>
#include <limits>

#include "sim/host/nnopbase/objects.h"
#include "tilecast_sim/half.h"

namespace tilecast_sim::nnopbase {
namespace {

/// On x86-64 and AArch64 a long double holds every 64-bit integer.
struct Codec {
  long double (*read)(const std::byte*);
  void (*write)(std::byte*, long double);
};

template <class T>
Codec codec() {
  return {[](const std::byte* from) -> long double {
            T value;
            std::memcpy(&value, from, sizeof value);
            return value;
          },
          [](std::byte* to, long double wide) {
            if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
              using Limits = std::numeric_limits<T>;
              wide = wide == wide ? std::clamp<long double>(wide, Limits::min(), Limits::max()) : 0;
            }
            const auto value = static_cast<T>(wide);
            std::memcpy(to, &value, sizeof value);
          }};
}

Codec codec_of(aclDataType dtype) {
  // clang-format off
  switch (dtype) {
    case ACL_FLOAT: return codec<float>();
    case ACL_FLOAT16: return codec<half>();
    case ACL_BF16: return codec<bfloat16_t>();
    case ACL_DOUBLE: return codec<double>();
    case ACL_BOOL: return codec<bool>();
    case ACL_INT8: return codec<std::int8_t>();
    case ACL_UINT8: return codec<std::uint8_t>();
    case ACL_INT16: return codec<std::int16_t>();
    case ACL_UINT16: return codec<std::uint16_t>();
    case ACL_INT32: return codec<std::int32_t>();
    case ACL_UINT32: return codec<std::uint32_t>();
    case ACL_INT64: return codec<std::int64_t>();
    case ACL_UINT64: return codec<std::uint64_t>();
    default: break;
  }
  // clang-format on
  throw acl::Failure(ACLNN_ERR_PARAM_INVALID, "a value of dtype {} cannot be converted",
                     static_cast<int>(dtype));
}

}  // namespace

Bytes bytes_at(const void* data, std::size_t size) {
  const auto* first = static_cast<const std::byte*>(data);
  return {first, first + size};
}

Bytes converted(const Bytes& values, aclDataType from, aclDataType to) {
  if (from == to) return values;
  const Codec source = codec_of(from);
  const Codec target = codec_of(to);
  const std::size_t count = values.size() / aclDataTypeSize(from);
  Bytes result(count * aclDataTypeSize(to));
  for (std::size_t i = 0; i < count; ++i) {
    target.write(&result[i * aclDataTypeSize(to)], source.read(&values[i * aclDataTypeSize(from)]));
  }
  return result;
}

}  // namespace tilecast_sim::nnopbase
