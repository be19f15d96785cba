// Turns values into bytes and back, for processes of one build on one machine.
//
// `Fields` lists each struct's members once, for both directions:
//
//     struct Fields {
//       static auto of(Place& p) { return std::tie(p.file, p.line); }
//     };
//
// Strings, vectors, arrays, optionals, variants and trivially copyable types need no entry.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

namespace tilecast {

template <class Fields, class T>
concept HasFields = requires(T& value) {
  Fields::of(value);
};

template <class T>
concept IsOptional = std::is_same_v<T, std::optional<typename T::value_type>>;

template <class T>
concept IsVariant = requires {
  std::variant_size<T>::value;
};

template <class T>
concept IsResizable = requires(T& items) {
  items.clear();
};

/// Appends `value` to `bytes`.
template <class Fields, class T>
void serialise(std::string& bytes, const T& value) {
  if constexpr (HasFields<Fields, T>) {
    std::apply([&](const auto&... all) { (serialise<Fields>(bytes, all), ...); },
               Fields::of(const_cast<T&>(value)));
  } else if constexpr (IsOptional<T>) {
    serialise<Fields>(bytes, value.has_value());
    if (value) serialise<Fields>(bytes, *value);
  } else if constexpr (IsVariant<T>) {
    serialise<Fields>(bytes, std::uint64_t{value.index()});
    std::visit([&](const auto& held) { serialise<Fields>(bytes, held); }, value);
  } else if constexpr (std::is_trivially_copyable_v<T>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else {
    if constexpr (IsResizable<T>) serialise<Fields>(bytes, std::uint64_t{value.size()});
    for (const auto& item : value) serialise<Fields>(bytes, item);
  }
}

/// Reads what `serialise` wrote. A damaged size costs no more memory than the bytes can fill.
template <class Fields>
class Deserialiser {
 public:
  /// If the bytes run out, throws std::runtime_error with `complaint`.
  Deserialiser(std::string_view bytes, std::string complaint)
      : rest_(bytes), complaint_(std::move(complaint)) {}

  bool is_done() const { return rest_.empty(); }

  /// For the caller's own checks of what it has read.
  void require(bool condition) const {
    if (!condition) throw std::runtime_error(complaint_);
  }

  std::string_view take(std::size_t size) {
    require(size <= rest_.size());
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  template <class T>
  T next() {
    T value{};
    read(value);
    return value;
  }

 private:
  template <class T>
  void read(T& value) {
    if constexpr (HasFields<Fields, T>) {
      std::apply([this](auto&... all) { (this->read(all), ...); }, Fields::of(value));
    } else if constexpr (IsOptional<T>) {
      value = next<bool>() ? T(next<typename T::value_type>()) : std::nullopt;
    } else if constexpr (IsVariant<T>) {
      read_alternative(value, next<std::uint64_t>());
    } else if constexpr (std::is_same_v<T, bool>) {
      value = take(1)[0] != 0;
    } else if constexpr (std::is_trivially_copyable_v<T>) {
      std::memcpy(&value, take(sizeof value).data(), sizeof value);
    } else if constexpr (IsResizable<T>) {
      value.clear();
      for (auto size = next<std::uint64_t>(); size != 0; --size) {
        value.push_back(next<typename T::value_type>());
      }
    } else {
      for (auto& item : value) read(item);
    }
  }

  template <std::size_t kIndex = 0, class Variant>
  void read_alternative(Variant& value, std::uint64_t index) {
    if constexpr (kIndex == std::variant_size_v<Variant>) {
      require(false);
    } else if (index == kIndex) {
      read(value.template emplace<kIndex>());
    } else {
      read_alternative<kIndex + 1>(value, index);
    }
  }

  std::string_view rest_;
  std::string complaint_;
};

}  // namespace tilecast
