#include "tools/npy/npy_dictionary.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>

namespace tilecast::npy {
namespace {

[[noreturn]] void malformed(const std::string& reason) {
  throw ValueError("malformed .npy header: " + reason);
}

/// Takes Python tokens from the front of a text.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) {}

  bool at_end() {
    skip_space();
    return rest_.empty();
  }

  bool accept(std::string_view token) {
    skip_space();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) malformed("expected '" + std::string(token) + "'");
  }

  std::string_view string() {
    accept("u");  // Python 2 marks unicode strings.
    for (const std::string_view quote : {"'", "\""}) {
      if (!accept(quote)) continue;
      const std::size_t end = rest_.find(quote);
      if (end == std::string_view::npos) malformed("a string is not closed");
      const std::string_view text = rest_.substr(0, end);
      rest_.remove_prefix(end + 1);
      return text;
    }
    malformed("expected a string");
  }

  bool boolean() {
    if (accept("True")) return true;
    if (accept("False")) return false;
    malformed("expected True or False");
  }

  std::int64_t size() {
    if (accept("-")) malformed("the shape has a negative size");
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error == std::errc::result_out_of_range) malformed("a size does not fit in 64 bits");
    if (error != std::errc()) malformed("expected a size");
    rest_.remove_prefix(end - rest_.data());
    accept("L");  // Python 2 marks long integers.
    return value;
  }

  /// Calls `read_item` for each item before `closer`. The last comma is optional.
  template <class ReadItem>
  void items(std::string_view closer, ReadItem read_item) {
    while (!accept(closer)) {
      read_item();
      if (accept(",")) continue;
      expect(closer);
      return;
    }
  }

 private:
  void skip_space() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  std::string_view rest_;
};

std::string_view read_descr(Tokens& tokens) {
  if (tokens.accept("[") || tokens.accept("(")) {
    throw ValueError("structured arrays are not supported");
  }
  return tokens.string();
}

Dims read_shape(Tokens& tokens) {
  Dims shape;
  tokens.expect("(");
  tokens.items(")", [&] { shape.push_back(tokens.size()); });
  return shape;
}

}  // namespace

NpyDictionary parse_npy_dictionary(std::string_view text) {
  std::optional<std::string_view> descr;
  std::optional<bool> fortran_order;
  std::optional<Dims> shape;
  Tokens tokens(text);
  tokens.expect("{");
  tokens.items("}", [&] {
    const std::string_view key = tokens.string();
    tokens.expect(":");
    if (key == "descr" && !descr) {
      descr = read_descr(tokens);
    } else if (key == "fortran_order" && !fortran_order) {
      fortran_order = tokens.boolean();
    } else if (key == "shape" && !shape) {
      shape = read_shape(tokens);
    } else {
      malformed("a key is unknown or repeated");
    }
  });
  if (!tokens.at_end()) malformed("text follows the dictionary");
  if (!descr || !fortran_order || !shape) malformed("it needs descr, fortran_order and shape");
  return {*descr, *fortran_order, *shape};
}

}  // namespace tilecast::npy
