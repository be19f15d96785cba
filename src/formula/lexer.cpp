#include "formula/lexer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/limits.h"
#include "formula/suggestions.h"
#include "tilecast/error.h"

namespace tilecast::formula {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// Some are here only so that the parser can say what to write instead.
constexpr std::array<std::string_view, 11> kLongSigns = {
    "**", "//", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "<>"};

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

}  // namespace

Lexer::Lexer(std::string_view text) : text_(text) {
  if (text_.starts_with(kByteOrderMark)) text_.remove_prefix(kByteOrderMark.size());
  rest_ = text_;
  if (text_.size() > kMostTextBytes) {
    fail(text_.substr(kMostTextBytes),
         fmt::format("a formula's text can have at most {} bytes", kMostTextBytes));
  }
}

Token Lexer::next() {
  skip_blanks();
  if (rest_.empty()) return take(TokenKind::end, 0);
  if (line_end_size() > 0) return take(TokenKind::separator, line_end_size());
  const char first = rest_[0];
  if (first == ';') return take(TokenKind::separator, 1);
  if (is_letter(first)) return take_name();
  if (is_digit(first) || (first == '.' && rest_.size() > 1 && is_digit(rest_[1]))) {
    return take_number();
  }
  if (first <= ' ' || first > '~') fail(rest_, describe_stray_character(rest_));
  return take_sign();
}

void Lexer::fail(std::string_view place, std::string_view message) const {
  int line = 1;
  int column = 1;
  char previous = '\0';
  for (const char c : text_.substr(0, place.data() - text_.data())) {
    if (c == '\r' || c == '\n') {
      if (c == '\r' || previous != '\r') ++line;
      column = 1;
    } else if ((c & 0xC0) != 0x80) {  // The later bytes of a character take no column.
      ++column;
    }
    previous = c;
  }
  throw ValueError(fmt::format("line {}, column {}: {}", line, column, message));
}

void Lexer::skip_blanks() {
  while (!rest_.empty()) {
    const char first = rest_[0];
    if (first == ' ' || first == '\t' || first == '\f' ||
        (open_brackets_ > 0 && line_end_size() > 0)) {
      rest_.remove_prefix(1);
    } else if (first == '#') {
      rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
    } else if (first == '\\') {
      const Token backslash = take(TokenKind::sign, 1);
      if (line_end_size() == 0)
        fail(backslash.text, "'\\' can only be the last character of a line");
      rest_.remove_prefix(line_end_size());
    } else {
      return;
    }
  }
}

std::size_t Lexer::line_end_size() const {
  if (rest_.starts_with("\r\n")) return 2;
  return rest_.starts_with('\n') || rest_.starts_with('\r') ? 1 : 0;
}

Token Lexer::take(TokenKind kind, std::size_t size) {
  const Token token = {kind, rest_.substr(0, size)};
  rest_.remove_prefix(size);
  return token;
}

Token Lexer::take_name() {
  std::size_t size = 1;
  while (size < rest_.size() && (is_letter(rest_[size]) || is_digit(rest_[size]))) ++size;
  if (size > kMostNameLength) {
    fail(rest_, fmt::format("a name can have at most {} characters", kMostNameLength));
  }
  return take(TokenKind::name, size);
}

/// Takes all that clings to the digits, so that `2x` is one faulty number.
Token Lexer::take_number() {
  const bool is_hexadecimal = rest_.starts_with("0x") || rest_.starts_with("0X");
  std::size_t size = 1;
  for (; size < rest_.size(); ++size) {
    const char c = rest_[size];
    const bool in_exponent = !is_hexadecimal && (rest_[size - 1] == 'e' || rest_[size - 1] == 'E');
    if (!is_letter(c) && !is_digit(c) && c != '.' && !(in_exponent && (c == '+' || c == '-')))
      break;
  }
  return take(TokenKind::number, size);
}

Token Lexer::take_sign() {
  if (rest_[0] == '(' && ++open_brackets_ > kMostBrackets) {
    fail(rest_, fmt::format("a formula can have at most {} levels of brackets", kMostBrackets));
  }
  if (rest_[0] == ')' && --open_brackets_ < 0) fail(rest_, "this ')' closes no bracket");
  const bool is_long =
      std::find(kLongSigns.begin(), kLongSigns.end(), rest_.substr(0, 2)) != kLongSigns.end();
  return take(TokenKind::sign, is_long ? 2 : 1);
}

}  // namespace tilecast::formula
