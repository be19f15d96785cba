// Just enough of a C++ lexer to tell code from comments, strings and directives.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace tilecast_sim::driver {

/// A fault in the user's source. The message starts with the file and line.
struct SourceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The tokens of a text, which must outlive this. Of directives, only macro bodies are kept.
/// `<<` and `>>` are two tokens each, since they may be brackets.
class Tokens {
 public:
  using Index = std::ptrdiff_t;
  static constexpr Index kNone = -1;

  explicit Tokens(std::string_view text);

  std::string_view text() const { return text_; }
  Index size() const { return std::ssize(tokens_); }

  /// Empty beyond either end.
  std::string_view operator[](Index i) const {
    return i >= 0 && i < size() ? tokens_[i].text : std::string_view();
  }

  std::size_t begin_of(Index i) const { return tokens_[i].text.data() - text_.data(); }
  std::size_t end_of(Index i) const { return begin_of(i) + tokens_[i].text.size(); }
  bool is_in_macro(Index i) const { return tokens_[i].in_macro; }
  bool touches_next(Index i) const { return end_of(i) == begin_of(i + 1); }
  bool is_word(Index i) const;
  bool opens(Index i) const;
  bool closes(Index i) const;

  /// The other half of a round, square or curly bracket, or kNone.
  Index partner(Index i) const;

  /// The tokens from `first` up to `end`, on one line.
  std::string spell(Index first, Index end) const;

  /// Throws a SourceError at the place that the text's line markers give.
  [[noreturn]] void fail(Index i, const std::string& message) const;

 private:
  struct Token {
    std::string_view text;
    bool in_macro;
  };

  std::string_view text_;
  std::vector<Token> tokens_;
};

/// The content of the string literal that `text` starts with. Compilers write odd bytes in octal.
std::string unquoted(std::string_view text);

/// As a C++ string literal.
std::string string_literal(std::string_view text);

}  // namespace tilecast_sim::driver
