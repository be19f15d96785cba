#include "sim/device/instructions/atomic.h"

#include <cmath>
#include <cstring>

#include "sim/device/instructions/types.h"

namespace tilecast_sim {
namespace {

/// `Wide` holds the exact sum, or at least one that rounds to T as the exact sum would.
template <class T, class Wide>
void combine_as(Atomic operation, std::byte* to, const std::byte* from, std::uint64_t bytes) {
  for (std::uint64_t at = 0; at + sizeof(T) <= bytes; at += sizeof(T)) {
    T old;
    T added;
    std::memcpy(&old, to + at, sizeof(T));
    std::memcpy(&added, from + at, sizeof(T));
    const Wide a = old;
    const Wide b = added;
    const bool keeps_old = std::isnan(a) || (operation == Atomic::max ? a > b : a < b);
    const T result = operation == Atomic::add ? static_cast<T>(a + b) : keeps_old ? old : added;
    std::memcpy(to + at, &result, sizeof(T));
  }
}

}  // namespace

void combine(Atomic operation, Type type, std::byte* to, const std::byte* from,
             std::uint64_t bytes) {
  // clang-format off
  switch (type) {
    case Type::i8: return combine_as<std::int8_t, int>(operation, to, from, bytes);
    case Type::i16: return combine_as<std::int16_t, int>(operation, to, from, bytes);
    case Type::i32: return combine_as<std::int32_t, std::int64_t>(operation, to, from, bytes);
    case Type::f16: return combine_as<half, float>(operation, to, from, bytes);
    case Type::bf16: return combine_as<bfloat16_t, float>(operation, to, from, bytes);
    case Type::f32: return combine_as<float, float>(operation, to, from, bytes);
    default: refuse_type("an atomic copy", type);
  }
  // clang-format on
}

}  // namespace tilecast_sim
