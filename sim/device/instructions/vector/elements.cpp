#include "sim/device/instructions/vector/elements.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "sim/device/instructions/types.h"
#include "sim/device/instructions/vector/halves.h"
#include "tilecast_sim/half.h"

namespace tilecast_sim::lanewise {
namespace {

template <class T>
T get(const void* data, std::size_t index) {
  T value;
  std::memcpy(static_cast<void*>(&value), static_cast<const T*>(data) + index, sizeof value);
  return value;
}

template <class T>
void put(void* data, std::size_t index, T value) {
  std::memcpy(static_cast<char*>(data) + index * sizeof value, &value, sizeof value);
}

template <class Visit>
auto with_integer(Type type, const Visit& visit) {
  // clang-format off
  switch (type) {
    case Type::boolean:
    case Type::u8: return visit(std::uint8_t{});
    case Type::i8: return visit(std::int8_t{});
    case Type::i16: return visit(std::int16_t{});
    case Type::u16: return visit(std::uint16_t{});
    case Type::i32: return visit(std::int32_t{});
    case Type::u32: return visit(std::uint32_t{});
    case Type::i64: return visit(std::int64_t{});
    case Type::u64: return visit(std::uint64_t{});
    default: refuse_type("integer arithmetic", type);
  }
  // clang-format on
}

}  // namespace

Whole load_whole(Type type, const void* data, std::size_t index) {
  return with_integer(type, [&]<class T>(T) { return Whole{get<T>(data, index)}; });
}

void store_whole(Type type, void* data, std::size_t index, Whole value, bool saturates) {
  with_integer(type, [&]<class T>(T) {
    using Limits = std::numeric_limits<T>;
    put(data, index,
        static_cast<T>(saturates ? std::clamp<Whole>(value, Limits::min(), Limits::max()) : value));
  });
}

double load_real(Type type, const void* data, std::size_t index) {
  if (type == Type::f32) return get<float>(data, index);
  if (type == Type::f16) return static_cast<float>(get<half>(data, index));
  if (type == Type::bf16) return static_cast<float>(get<bfloat16_t>(data, index));
  if (type != Type::f64) refuse_type("arithmetic", type);
  return get<double>(data, index);
}

void store_real(Type type, void* data, std::size_t index, double value, bool saturates) {
  if (type == Type::f32) return put(data, index, static_cast<float>(value));
  if (type == Type::f64) return put(data, index, value);
  const bool is_half = type == Type::f16;
  if (!is_half && type != Type::bf16) refuse_type("arithmetic", type);
  auto bits = is_half ? __builtin_bit_cast(std::uint16_t, half(value))
                      : __builtin_bit_cast(std::uint16_t, bfloat16_t(value));
  if (saturates) saturate(&bits, 1, is_half ? 0x7C00 : 0x7F80);
  put(data, index, bits);
}

}  // namespace tilecast_sim::lanewise
