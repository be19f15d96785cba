#include "sim/toolchain/driver/tokens.h"

#include <algorithm>
#include <charconv>

namespace tilecast_sim::driver {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Outside literals and the ends of lines, a backslash starts a letter such as \u00e9.
bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || c == '\\' ||
         static_cast<unsigned char>(c) >= 0x80;
}

// Each of these measures what `text` starts with.

std::size_t length_through(std::string_view text, std::string_view end, std::size_t from) {
  const std::size_t at = text.find(end, from);
  return at == std::string_view::npos ? text.size() : at + end.size();
}

std::size_t splice_length(std::string_view text) {
  if (text.starts_with("\\\n")) return 2;
  return text.starts_with("\\\r\n") ? 3 : 0;
}

/// Space or a comment, but not the end of a line.
std::size_t blank_length(std::string_view text) {
  if (text.starts_with("/*")) return length_through(text, "*/", 2);
  if (text.starts_with("//")) {
    std::size_t n = 2;
    while (n < text.size() && text[n] != '\n') {
      n += std::max<std::size_t>(splice_length(text.substr(n)), 1);
    }
    return n;
  }
  const char c = text.front();
  return c == ' ' || c == '\t' || c == '\r' || c == '\f' || c == '\v' ? 1 : splice_length(text);
}

std::size_t quote_length(std::string_view text) {
  std::size_t n = 1;
  while (n < text.size() && text[n] != '\n') {
    if (text[n] == text.front()) return n + 1;
    n += text[n] == '\\' ? std::max<std::size_t>(splice_length(text.substr(n)), 2) : 1;
  }
  return std::min(n, text.size());
}

/// A name, a number or a raw string.
std::size_t word_length(std::string_view text) {
  const bool number = is_digit(text.front());
  std::size_t n = 1;
  while (n < text.size() && splice_length(text.substr(n)) == 0 &&
         (is_letter(text[n]) || is_digit(text[n]) ||
          (number && (text[n] == '\'' || text[n] == '.')))) {
    ++n;
  }
  const std::string_view word = text.substr(0, n);
  if (!text.substr(n).starts_with('"') ||
      (word != "R" && word != "LR" && word != "uR" && word != "UR" && word != "u8R")) {
    return n;
  }
  const std::size_t body = length_through(text, "(", n);
  return length_through(text, ")" + std::string(text.substr(n + 1, body - n - 2)) + '"', body);
}

std::size_t token_length(std::string_view text) {
  const char c = text.front();
  if (is_letter(c) || is_digit(c)) return word_length(text);
  if (c == '"' || c == '\'') return quote_length(text);
  const std::string_view two = text.substr(0, 2);
  return two == "::" || two == "->" || two == "##" || two == "<=" || two == ">=" ? 2 : 1;
}

}  // namespace

std::string unquoted(std::string_view text) {
  std::string result;
  for (std::size_t i = 1; i < text.size() && text[i] != '"'; ++i) {
    if (text[i] == '\\' && i + 3 < text.size() && is_digit(text[i + 1])) {
      int byte = 0;
      std::from_chars(&text[i + 1], &text[i + 3] + 1, byte, 8);
      result += static_cast<char>(byte);
      i += 3;
    } else {
      if (text[i] == '\\' && i + 1 < text.size()) ++i;
      result += text[i];
    }
  }
  return result;
}

Tokens::Tokens(std::string_view text) : text_(text) {
  enum class Line { empty, code, hash, macro_name, macro, other_directive };
  Line line = Line::empty;
  while (!text.empty()) {
    if (text.front() == '\n') {
      line = Line::empty;
      text.remove_prefix(1);
    } else if (const std::size_t blank = blank_length(text)) {
      text.remove_prefix(blank);
    } else {
      const std::string_view token = text.substr(0, token_length(text));
      text.remove_prefix(token.size());
      if (line == Line::empty) {
        line = token == "#" ? Line::hash : Line::code;
      } else if (line == Line::hash) {
        line = token == "define" ? Line::macro_name : Line::other_directive;
      } else if (line == Line::macro_name) {
        line = Line::macro;
        continue;
      }
      if (line == Line::code || line == Line::macro)
        tokens_.push_back({token, line == Line::macro});
    }
  }
}

bool Tokens::is_word(Index i) const { return !(*this)[i].empty() && is_letter((*this)[i].front()); }

bool Tokens::opens(Index i) const {
  const std::string_view token = (*this)[i];
  return token == "(" || token == "[" || token == "{";
}

bool Tokens::closes(Index i) const {
  const std::string_view token = (*this)[i];
  return token == ")" || token == "]" || token == "}";
}

Tokens::Index Tokens::partner(Index i) const {
  const Index step = opens(i) ? 1 : -1;
  for (int depth = 0; i >= 0 && i < size(); i += step) {
    depth += static_cast<int>(opens(i)) - static_cast<int>(closes(i));
    if (depth == 0) return i;
  }
  return kNone;
}

std::string Tokens::spell(Index first, Index end) const {
  std::string result;
  for (Index i = first; i < end; ++i) {
    result += (*this)[i];
    if (i + 1 < end && !touches_next(i)) result += ' ';
  }
  return result;
}

void Tokens::fail(Index i, const std::string& message) const {
  std::string file = "<source>";
  int number = 1;
  std::string_view before = text_.substr(0, begin_of(i));
  for (std::size_t end = 0; (end = before.find('\n')) != std::string_view::npos;) {
    std::string_view line = before.substr(0, end);
    before.remove_prefix(end + 1);
    ++number;
    if (!line.starts_with("# ") && !line.starts_with("#line ")) continue;
    line.remove_prefix(line.find(' ') + 1);
    if (std::from_chars(line.data(), line.data() + line.size(), number).ec != std::errc()) continue;
    if (const std::size_t quote = line.find('"'); quote != std::string_view::npos) {
      file = unquoted(line.substr(quote));
    }
  }
  throw SourceError(file + ":" + std::to_string(number) + ": error: " + message);
}

std::string string_literal(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\' || c == '\n') result += '\\';
    result += c == '\n' ? 'n' : c;
  }
  return result + '"';
}

}  // namespace tilecast_sim::driver
