#include "formula/literal.h"

#include <fmt/core.h>

#include <charconv>
#include <clocale>
#include <cstdlib>
#include <limits>
#include <string>

#include "core/float_mode.h"
#include "formula/suggestions.h"

namespace tilecast::formula {
namespace {

bool is_digit(char c, int base) {
  if (c >= '0' && c <= '9') return c - '0' < base;
  return base == 16 && ((c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F'));
}

int base_of(std::string_view text) {
  if (text.size() < 2 || text[0] != '0') return 10;
  if (text[1] == 'x' || text[1] == 'X') return 16;
  if (text[1] == 'o' || text[1] == 'O') return 8;
  return text[1] == 'b' || text[1] == 'B' ? 2 : 10;
}

[[noreturn]] void refuse(std::string_view text) {
  const char last = text.back();
  const char* advice = "";
  if (last == 'j' || last == 'J') {
    advice = "; there are no complex numbers";
  } else if (last == 'f' || last == 'F') {
    advice = "; a number takes no suffix";
  } else if (base_of(text) == 10 &&
             text.find_first_not_of("0123456789._eE+-") != std::string::npos) {
    advice = "; a product is written as 2 * x";
  }
  throw ValueError(fmt::format("{} is not a number{}", quoted(text), advice));
}

/// Without the base's prefix, and without underscores, each of which must come before a digit and
/// after a digit or the prefix.
std::string plain_digits(std::string_view text, int base) {
  const std::size_t start = base == 10 ? 0 : 2;
  std::string digits;
  for (std::size_t i = start; i < text.size(); ++i) {
    if (text[i] != '_') {
      digits += text[i];
    } else if (i + 1 == text.size() || !is_digit(text[i + 1], base) ||
               (i != start && !is_digit(text[i - 1], base))) {
      refuse(text);
    }
  }
  return digits;
}

double read_float(std::string_view text, const std::string& digits) {
  // Unlike from_chars, this gives infinity or 0 for what is out of range, as Python does.
  static const locale_t c_locale = newlocale(LC_ALL_MASK, "C", nullptr);
  const IeeeMode mode;
  char* end = nullptr;
  const double value = strtod_l(digits.c_str(), &end, c_locale);
  if (*end != '\0') refuse(text);
  return value;
}

}  // namespace

Number read_literal(std::string_view text, bool negative) {
  const int base = base_of(text);
  const std::string digits = plain_digits(text, base);
  if (base == 10 && digits.find_first_of(".eE") != std::string::npos) {
    const double value = read_float(text, digits);
    return negative ? -value : value;
  }

  std::uint64_t value = 0;
  const char* last = digits.data() + digits.size();
  const auto [end, error] = std::from_chars(digits.data(), last, value, base);
  if (digits.empty() || end != last) refuse(text);
  const std::uint64_t most = std::numeric_limits<std::int64_t>::max();
  if (error != std::errc() || value > most + (negative ? 1 : 0)) {
    throw ValueError(
        fmt::format("{} does not fit in i64; a float is written as 1e20", quoted(text)));
  }
  if (base == 10 && digits[0] == '0' && value != 0) {
    throw ValueError(
        fmt::format("{} must not start with 0; octal is written as 0o17", quoted(text)));
  }
  return static_cast<std::int64_t>(negative ? -value : value);
}

}  // namespace tilecast::formula
