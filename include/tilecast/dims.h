#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <string>

#include "tilecast/error.h"

namespace tilecast {

inline constexpr int kMaxRank = 64;

/// A shape or a list of strides, outermost axis first.
///
/// The values are stored in place, and only those in use are ever initialised or copied, so making
/// a view costs no allocation and no time in proportion to kMaxRank.
class Dims {
 public:
  /// One value of a list in braces. It may have any integer type, as in `{v.size(), 3}`.
  struct Value {
    template <std::convertible_to<std::int64_t> T>
    requires(!std::floating_point<T>) Value(const T& from)
        : value(static_cast<std::int64_t>(from)) {}
    std::int64_t value;
  };

  Dims() {}  // NOLINT(modernize-use-equals-default): `Dims{}` would then zero all the storage.
  Dims(std::initializer_list<Value> values) {
    for (const Value each : values) push_back(each.value);
  }

  /// From any range of integers, such as a `std::vector` or a `std::span`.
  template <class Range>
  requires std::integral<std::iter_value_t<Range>> Dims(const Range& values) { append(values); }

  Dims(const Dims& other) { append(other); }
  Dims& operator=(const Dims& other) {
    if (this != &other) {
      size_ = 0;
      append(other);
    }
    return *this;
  }
  ~Dims() = default;

  /// Throws ValueError beyond kMaxRank values.
  void push_back(std::int64_t value) {
    if (size_ == kMaxRank) {
      throw ValueError("a tensor has at most " + std::to_string(kMaxRank) + " axes");
    }
    values_[size_++] = value;
  }

  int size() const { return size_; }
  const std::int64_t* data() const { return values_.data(); }
  const std::int64_t* begin() const { return data(); }
  const std::int64_t* end() const { return data() + size_; }
  std::int64_t operator[](int axis) const { return values_[axis]; }
  std::int64_t& operator[](int axis) { return values_[axis]; }

  friend bool operator==(const Dims& a, const Dims& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](auto x, auto y) { return x == y; });
  }

 private:
  template <class Range>
  void append(const Range& values) {
    for (const auto value : values) push_back(static_cast<std::int64_t>(value));
  }

  int size_ = 0;
  std::array<std::int64_t, kMaxRank> values_;
};

}  // namespace tilecast
