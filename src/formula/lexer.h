// Cuts a formula's text into tokens, as Python would.
#pragma once

#include <cstddef>
#include <string_view>

namespace tilecast::formula {

enum class TokenKind {
  name,
  number,
  sign,
  separator,  ///< A `;`, or the end of a line outside brackets.
  end,
};

struct Token {
  TokenKind kind;
  std::string_view text;  ///< Within the formula's text, so it also says where the token is.

  bool is(std::string_view sign) const { return kind == TokenKind::sign && text == sign; }
};

/// A copy reads on from the same place, which is how to look ahead.
class Lexer {
 public:
  explicit Lexer(std::string_view text);

  Token next();

  /// Throws ValueError, with the line and column of `place`, which is a part of the text.
  [[noreturn]] void fail(std::string_view place, std::string_view message) const;

 private:
  void skip_blanks();
  std::size_t line_end_size() const;
  Token take(TokenKind kind, std::size_t size);
  Token take_name();
  Token take_number();
  Token take_sign();

  std::string_view text_;
  std::string_view rest_;
  int open_brackets_ = 0;
};

}  // namespace tilecast::formula
