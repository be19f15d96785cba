// Tensors that own their values, in the contest's types.
#pragma once

#include <string_view>

#include "tools/judge/case.h"

namespace tilecast::judge {

using Shape = std::vector<std::int64_t>;

std::string_view name_of(ContestType type);
/// Throws ValueError, listing the names, for an unknown one.
ContestType type_named(std::string_view name);
std::size_t size_of(ContestType type);
inline bool is_float(ContestType type) { return type <= ContestType::bf16; }

/// Saturates far beyond any memory.
std::int64_t count_of(const Shape& shape);

class Array {
 public:
  Array(ContestType type, Shape shape);

  ContestType type() const { return type_; }
  const Shape& shape() const { return shape_; }
  std::int64_t count() const { return count_; }
  Tensor tensor() const;

  /// For floats. Setting rounds once, to nearest even.
  double real(std::int64_t index) const;
  void set(std::int64_t index, double value);

  /// For any type: the element's bits, extended as its type is signed or not. Setting wraps.
  std::uint64_t bits(std::int64_t index) const;
  void set(std::int64_t index, std::uint64_t value);

  bool is_poison(std::int64_t index) const;
  std::string text(std::int64_t index) const;

 private:
  ContestType type_;
  Shape shape_;
  std::int64_t count_;
  std::size_t size_;
  std::vector<unsigned char> bytes_;
};

}  // namespace tilecast::judge
