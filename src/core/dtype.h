// What each element type is, and how types combine.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

#include "tilecast/dtype.h"

namespace tilecast {

/// In promotion the higher kind wins.
enum class Kind { boolean, integer, floating };

struct DTypeInfo {
  DType dtype;
  std::string_view name;
  int size;
  Kind kind;
};

/// In the order of the enumerators.
inline constexpr std::array<DTypeInfo, 10> kDTypes = {{
    {DType::f32, "f32", 4, Kind::floating},
    {DType::f16, "f16", 2, Kind::floating},
    {DType::bf16, "bf16", 2, Kind::floating},
    {DType::f64, "f64", 8, Kind::floating},
    {DType::i8, "i8", 1, Kind::integer},
    {DType::u8, "u8", 1, Kind::integer},
    {DType::i16, "i16", 2, Kind::integer},
    {DType::i32, "i32", 4, Kind::integer},
    {DType::i64, "i64", 8, Kind::integer},
    {DType::boolean, "bool", 1, Kind::boolean},
}};

constexpr std::size_t index_of(DType dtype) { return static_cast<std::size_t>(dtype); }
constexpr std::string_view name_of(DType dtype) { return kDTypes[index_of(dtype)].name; }
constexpr int size_of(DType dtype) { return kDTypes[index_of(dtype)].size; }
constexpr Kind kind_of(DType dtype) { return kDTypes[index_of(dtype)].kind; }

constexpr std::optional<DType> dtype_named(std::string_view name) {
  for (const DTypeInfo& info : kDTypes) {
    if (info.name == name) return info.dtype;
  }
  return std::nullopt;
}

/// As `torch.promote_types`.
constexpr DType promote(DType a, DType b) {
  if (a == b) return a;
  if (kind_of(a) != kind_of(b)) return kind_of(a) > kind_of(b) ? a : b;
  if (size_of(a) != size_of(b)) return size_of(a) > size_of(b) ? a : b;
  // i8 with u8, or f16 with bf16: neither holds the other.
  return kind_of(a) == Kind::integer ? DType::i16 : DType::f32;
}

/// Whether a result may be stored as `to`. Narrowing is allowed; dropping to a lower kind is not.
constexpr bool can_cast(DType from, DType to) { return kind_of(to) >= kind_of(from); }

/// The type in which arithmetic on `dtype` is done and its factors are held.
constexpr DType computing_type(DType dtype) {
  return dtype == DType::f16 || dtype == DType::bf16 ? DType::f32 : dtype;
}

}  // namespace tilecast
