// Conversions between element types: plain loops that the compiler vectorises for each instruction
// set, except for f16, which uses the hardware's instructions where there are any.
#include "cpu/convert.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/dtype.h"
#include "core/float16.h"
#include "cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/convert.cpp"
#include <hwy/foreach_target.h>  // Includes this file once per instruction set.

#include <hwy/highway.h>

#include "cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilecast::cpu::HWY_NAMESPACE {
namespace {

// Element types that need more than a cast. As enums they are distinct, yet as cheap as integers.
enum class Bool : std::uint8_t {};
enum class Bf16 : std::uint16_t {};
enum class F16 : std::uint16_t {};

template <class T>
HWY_INLINE auto widen(T value) {
  if constexpr (std::is_same_v<T, Bool>) {
    return std::min<std::uint8_t>(static_cast<std::uint8_t>(value), 1) + 0;
  } else if constexpr (std::is_same_v<T, Bf16>) {
    return bf16_to_f32(static_cast<std::uint16_t>(value));
  } else if constexpr (std::is_same_v<T, F16>) {
    return f16_to_f32(static_cast<std::uint16_t>(value));
  } else {
    return value;
  }
}

/// Saturates, and gives 0 for NaN. A plain cast is undefined for both.
template <class T, class Float>
HWY_INLINE T truncate(Float value) {
  using Limits = std::numeric_limits<T>;
  if (value >= static_cast<Float>(Limits::max())) return Limits::max();
  if (value > static_cast<Float>(Limits::min())) return static_cast<T>(value);
  return std::isnan(value) ? 0 : Limits::min();
}

template <class T, class Wide>
HWY_INLINE T narrow(Wide value) {
  if constexpr (std::is_same_v<T, Bf16>) {
    return T{f32_to_bf16(static_cast<float>(value))};
  } else if constexpr (std::is_same_v<T, F16>) {
    return T{f32_to_f16(static_cast<float>(value))};
  } else if constexpr (std::is_same_v<T, Bool>) {
    return T{value != 0};
  } else if constexpr (std::is_integral_v<T> && std::is_floating_point_v<Wide>) {
    return truncate<T>(value);
  } else {
    return static_cast<T>(value);
  }
}

template <class From, class To>
void convert_each(const std::byte* from, std::int64_t count, std::byte* to) {
  const auto* HWY_RESTRICT source = reinterpret_cast<const From*>(from);
  auto* HWY_RESTRICT target = reinterpret_cast<To*>(to);
  for (std::int64_t i = 0; i < count; ++i) target[i] = narrow<To>(widen(source[i]));
}

void widen_f16(const std::byte* from, std::int64_t count, std::byte* to) {
  std::int64_t done = 0;
  for (; done + F16Lanes::kCount <= count; done += F16Lanes::kCount) {
    const auto value = F16Lanes::load(reinterpret_cast<const std::uint16_t*>(from) + done);
    float* target = reinterpret_cast<float*>(to) + done;
    FloatLanes::store<false>(value.first, target);
    FloatLanes::store<false>(value.second, target + F16Lanes::kHalf);
  }
  convert_each<F16, float>(from + done * sizeof(F16), count - done, to + done * sizeof(float));
}

void narrow_to_f16(const std::byte* from, std::int64_t count, std::byte* to) {
  std::int64_t done = 0;
  for (; done + F16Lanes::kCount <= count; done += F16Lanes::kCount) {
    const float* source = reinterpret_cast<const float*>(from) + done;
    F16Lanes::store<false>({FloatLanes::load(source), FloatLanes::load(source + F16Lanes::kHalf)},
                           reinterpret_cast<std::uint16_t*>(to) + done);
  }
  convert_each<float, F16>(from + done * sizeof(float), count - done, to + done * sizeof(F16));
}

template <class From, class To>
constexpr Convert conversion();

template <class From, class To>
void convert_through_f32(const std::byte* from, std::int64_t count, std::byte* to) {
  constexpr std::int64_t kBatch = 256;
  std::array<float, kBatch> batch;
  auto* wide = reinterpret_cast<std::byte*>(batch.data());
  for (std::int64_t done = 0; done < count; done += kBatch) {
    const std::int64_t size = std::min(kBatch, count - done);
    conversion<From, float>()(from + done * sizeof(From), size, wide);
    conversion<float, To>()(wide, size, to + done * sizeof(To));
  }
}

template <class From, class To>
constexpr Convert conversion() {
  if constexpr (std::is_same_v<From, To>) {
    return nullptr;
  } else if constexpr (std::is_same_v<From, F16> && std::is_same_v<To, float>) {
    return &widen_f16;
  } else if constexpr (std::is_same_v<From, float> && std::is_same_v<To, F16>) {
    return &narrow_to_f16;
  } else if constexpr (std::is_same_v<From, F16> || std::is_same_v<To, F16> ||
                       (std::is_same_v<To, Bf16> && !std::is_same_v<From, float>)) {
    return &convert_through_f32<From, To>;
  } else {
    return &convert_each<From, To>;
  }
}

template <class... Types>
struct Conversions {
  template <class From>
  static constexpr std::array<Convert, sizeof...(Types)> kFrom = {conversion<From, Types>()...};
  static constexpr std::array kTable = {kFrom<Types>...};
};

}  // namespace

Convert find_conversion_here(DType from, DType to) {
  // In the order of the DType enumerators.
  using All = Conversions<float, F16, Bf16, double, std::int8_t, std::uint8_t, std::int16_t,
                          std::int32_t, std::int64_t, Bool>;
  static_assert(All::kTable.size() == kDTypes.size());
  return All::kTable[index_of(from)][index_of(to)];
}

}  // namespace tilecast::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tilecast::cpu {

HWY_EXPORT(find_conversion_here);

Convert find_conversion(DType from, DType to) {
  return from == to ? nullptr : HWY_DYNAMIC_DISPATCH(find_conversion_here)(from, to);
}

}  // namespace tilecast::cpu
#endif
