#include "tools/judge/array.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <cstring>

#include "core/float16.h"
#include "tilecast/error.h"

namespace tilecast::judge {
namespace {

constexpr std::array<std::string_view, 12> kTypeNames = {
    "f32", "f16", "bf16", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "bool"};
constexpr std::array<std::size_t, 12> kTypeSizes = {4, 2, 2, 1, 2, 4, 8, 1, 2, 4, 8, 1};

bool is_signed(ContestType type) { return type >= ContestType::i8 && type <= ContestType::i64; }

/// Rounding this to a narrower float gives what rounding `value` itself would.
float rounded_to_odd(double value) {
  const auto nearest = static_cast<float>(value);
  if (nearest == value || std::isnan(value)) return nearest;
  auto bits = std::bit_cast<std::uint32_t>(nearest);
  if (std::abs(nearest) > std::abs(value)) --bits;
  return std::bit_cast<float>(bits | 1);
}

}  // namespace

std::string_view name_of(ContestType type) { return kTypeNames.at(static_cast<std::size_t>(type)); }

std::size_t size_of(ContestType type) { return kTypeSizes.at(static_cast<std::size_t>(type)); }

ContestType type_named(std::string_view name) {
  std::string names;
  for (std::size_t i = 0; i < kTypeNames.size(); ++i) {
    if (name == kTypeNames[i]) return static_cast<ContestType>(i);
    names.append(" ").append(kTypeNames[i]);
  }
  throw ValueError(fmt::format("unknown dtype '{}'; the dtypes are{}", name, names));
}

std::int64_t count_of(const Shape& shape) {
  constexpr std::int64_t kMost = std::int64_t{1} << 56;
  std::int64_t count = 1;
  for (const std::int64_t size : shape) {
    if (__builtin_mul_overflow(count, size, &count) || count > kMost) return kMost;
  }
  return count;
}

Array::Array(ContestType type, Shape shape)
    : type_(type),
      shape_(std::move(shape)),
      count_(count_of(shape_)),
      size_(size_of(type)),
      bytes_(count_ * size_) {}

Tensor Array::tensor() const {
  return {type_, shape_, bytes_.size(), const_cast<unsigned char*>(bytes_.data())};
}

double Array::real(std::int64_t index) const {
  const auto raw = static_cast<std::uint32_t>(bits(index));
  if (type_ == ContestType::f32) return std::bit_cast<float>(raw);
  return type_ == ContestType::f16 ? f16_to_f32(raw) : bf16_to_f32(raw);
}

void Array::set(std::int64_t index, double value) {
  std::uint64_t raw = std::bit_cast<std::uint32_t>(static_cast<float>(value));
  if (type_ == ContestType::f16) raw = f32_to_f16(rounded_to_odd(value));
  if (type_ == ContestType::bf16) raw = f32_to_bf16(rounded_to_odd(value));
  set(index, raw);
}

std::uint64_t Array::bits(std::int64_t index) const {
  std::uint64_t raw = 0;
  for (std::size_t i = 0; i < size_; ++i) raw |= std::uint64_t{bytes_[index * size_ + i]} << 8 * i;
  const std::size_t spare = 64 - 8 * size_;
  return is_signed(type_) ? static_cast<std::int64_t>(raw << spare) >> spare : raw;
}

void Array::set(std::int64_t index, std::uint64_t value) {
  if (type_ == ContestType::boolean) value = value != 0 ? 1 : 0;
  for (std::size_t i = 0; i < size_; ++i) bytes_[index * size_ + i] = value >> 8 * i;
}

bool Array::is_poison(std::int64_t index) const {
  for (std::size_t i = 0; i < size_; ++i) {
    if (bytes_[index * size_ + i] != kPoison) return false;
  }
  return true;
}

std::string Array::text(std::int64_t index) const {
  if (is_float(type_)) return fmt::format("{}", static_cast<float>(real(index)));
  if (is_signed(type_)) return std::to_string(static_cast<std::int64_t>(bits(index)));
  return std::to_string(bits(index));
}

}  // namespace tilecast::judge
