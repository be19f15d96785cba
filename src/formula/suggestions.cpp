#include "formula/suggestions.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "core/dtype.h"
#include "formula/primitive_table.h"

namespace tilecast::formula {
namespace {

struct Advice {
  std::string_view words;  ///< With a space between them.
  std::string_view text;
};

constexpr Advice kRefusals[] = {
    {"and &&", "is not part of formulas; write (a) & (b)"},
    {"or ||", "is not part of formulas; write (a) | (b)"},
    {"not !", "is not part of formulas; write ~(a)"},
    {"if else elif ?", "is not part of formulas; write where(condition, a, b)"},
    {"is", "is not part of formulas; write a == b"},
    {"<>", "is not part of formulas; write a != b"},
    {"lambda def", "is not part of formulas; list the inputs as in 'a, b: a + b'"},
    {"return", "is not part of formulas; the last statement lists the outputs"},
    {"[ ] { }", "is not part of formulas, which have no indexing; group with ( and )"},
    {"@", "is not part of formulas, which work element by element; write a * b"},
    {".", "is not part of formulas; write a function by its name alone, as in exp(x)"},
    {"out backend order", "is reserved for an option of the call; choose another name"},
    {"None as assert async await break class continue del except finally for from global import "
     "in nonlocal pass raise try while with yield",
     "is a keyword of Python; choose another name"},
};

/// Other libraries' functions, and how a formula says the same.
constexpr Advice kOtherNames[] = {
    {"max fmax", "maximum(a, b)"},
    {"min fmin", "minimum(a, b)"},
    {"clamp", "clip(x, low, high)"},
    {"select", "where(condition, a, b)"},
    {"ln", "log(x)"},
    {"fabs absolute", "abs(x)"},
    {"rint", "round(x)"},
    {"power", "pow(a, b)"},
    {"arcsin", "asin(x)"},
    {"arccos", "acos(x)"},
    {"arctan", "atan(x)"},
    {"arctan2", "atan2(y, x)"},
    {"expit logistic", "sigmoid(x)"},
    {"float float32", "f32(x)"},
    {"half float16", "f16(x)"},
    {"bfloat16", "bf16(x)"},
    {"double float64", "f64(x)"},
    {"int8", "i8(x)"},
    {"uint8", "u8(x)"},
    {"int16", "i16(x)"},
    {"int32", "i32(x)"},
    {"int long int64", "i64(x)"},
    {"mod", "a % b"},
    {"square", "x * x"},
    {"exp2", "2.0 ** x"},
    {"erfc", "1 - erf(x)"},
    {"sinh", "(exp(x) - exp(-x)) / 2"},
    {"cosh", "(exp(x) + exp(-x)) / 2"},
    {"relu", "maximum(x, 0)"},
    {"silu swish", "x * sigmoid(x)"},
    {"gelu", "0.5 * x * (1 + erf(x * 0.70710678))"},
    {"softplus", "log1p(exp(x))"},
};

struct Lookalike {
  char32_t first;
  char32_t last;
  std::string_view name;
  std::string_view spelling;
};

/// What comes with text that is pasted from papers and web pages, or typed with an input method.
constexpr Lookalike kLookalikes[] = {
    {0x00A0, 0x00A0, "a no-break space", "a plain space"},
    {0x00B2, 0x00B2, "a superscript two", "** 2"},
    {0x00B3, 0x00B3, "a superscript three", "** 3"},
    {0x00B7, 0x00B7, "a middle dot", "*"},
    {0x00D7, 0x00D7, "a multiplication sign", "*"},
    {0x00F7, 0x00F7, "a division sign", "/"},
    {0x03C0, 0x03C0, "the letter pi", "3.141592653589793"},
    {0x0391, 0x03C9, "a Greek letter", "names in ASCII, such as alpha"},
    {0x2000, 0x200A, "a typographic space", "a plain space"},
    {0x200B, 0x200F, "an invisible character", "the text without it"},
    {0x2010, 0x2015, "a dash", "-"},
    {0x2018, 0x201F, "a curly quotation mark", "the text without it"},
    {0x202F, 0x202F, "a no-break space", "a plain space"},
    {0x2212, 0x2212, "a typographic minus sign", "-"},
    {0x2215, 0x2215, "a division slash", "/"},
    {0x2217, 0x2217, "a typographic asterisk", "*"},
    {0x221A, 0x221A, "a square root sign", "sqrt(x)"},
    {0x221E, 0x221E, "an infinity sign", "inf"},
    {0x2260, 0x2260, "a not-equal sign", "!="},
    {0x2264, 0x2264, "a less-or-equal sign", "<="},
    {0x2265, 0x2265, "a greater-or-equal sign", ">="},
    {0x22C5, 0x22C5, "a dot operator", "*"},
    {0x3000, 0x3000, "a full-width space", "a plain space"},
    {0x3002, 0x3002, "a full-width full stop", "."},
    {0xFEFF, 0xFEFF, "a byte-order mark", "the text without it"},
};

const Advice* find_advice(std::span<const Advice> table, std::string_view word) {
  for (const Advice& advice : table) {
    for (std::string_view rest = advice.words; !rest.empty();) {
      const std::string_view first = rest.substr(0, rest.find(' '));
      if (first == word) return &advice;
      rest.remove_prefix(std::min(first.size() + 1, rest.size()));
    }
  }
  return nullptr;
}

/// The first character of a UTF-8 text.
std::optional<char32_t> decode(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const int size = std::countl_one(lead);
  if (size == 0) return lead;
  if (size == 1 || size > 4 || size > std::ssize(text)) return std::nullopt;
  char32_t code = lead & (0x7F >> size);
  for (const char c : text.substr(1, size - 1)) {
    if ((c & 0xC0) != 0x80) return std::nullopt;
    code = code << 6 | (c & 0x3F);
  }
  return code;
}

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

/// How many letters must be added, dropped, changed or swapped with the next. Case is free.
std::size_t distance(std::string_view a, std::string_view b) {
  std::vector cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  const auto same = [&](std::size_t i, std::size_t j) {
    return lower(a[i - 1]) == lower(b[j - 1]);
  };
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] = std::min(
          {cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost.back().back();
}

}  // namespace

std::string quoted(std::string_view token) {
  constexpr std::size_t kMostShown = 40;
  return fmt::format("'{}{}'", token.substr(0, kMostShown), token.size() > kMostShown ? "..." : "");
}

std::optional<std::string> refusal_of(std::string_view token) {
  const Advice* advice = find_advice(kRefusals, token);
  if (advice == nullptr) return std::nullopt;
  return fmt::format("'{}' {}", token, advice->text);
}

std::string describe_unknown_function(std::string_view name) {
  const std::string message = "there is no function " + quoted(name);
  if (const Advice* advice = find_advice(kOtherNames, name)) {
    return fmt::format("{}; write {}", message, advice->text);
  }
  std::vector<std::string_view> functions;
  for (const PrimitiveInfo& info : primitives()) {
    if (is_function(info)) {
      functions.push_back(info.name);
    } else if (info.name == name && info.binding != Binding::atom) {
      return fmt::format("{}; write the operator {}", message, info.spelling);
    }
  }
  for (const DTypeInfo& info : kDTypes) functions.push_back(info.name);
  return message + suggest(name, functions);
}

std::string describe_stray_character(std::string_view text) {
  const std::optional<char32_t> code = decode(text);
  if (!code) {
    return fmt::format("the byte 0x{:02X} is not UTF-8 text", static_cast<unsigned char>(text[0]));
  }
  const std::string name = fmt::format("U+{:04X}", static_cast<unsigned>(*code));
  for (const Lookalike& sign : kLookalikes) {
    if (*code < sign.first || *code > sign.last) continue;
    return fmt::format("{} is {}; write {}", name, sign.name, sign.spelling);
  }
  if (*code >= 0xFF01 && *code <= 0xFF5E) {
    return fmt::format("{0} is a full-width '{1}'; write the ASCII {1}", name,
                       static_cast<char>(*code - 0xFF01 + '!'));
  }
  return name + " cannot be used; outside comments, a formula is written in printable ASCII";
}

std::string suggest(std::string_view name, std::span<const std::string_view> candidates) {
  std::size_t least = std::min<std::size_t>((name.size() + 1) / 3, 2) + 1;
  std::string_view best;
  for (const std::string_view candidate : candidates) {
    const std::size_t edits = distance(name, candidate);
    // Of two that are equally near, one of the same length is the likelier.
    const bool wins_tie =
        !best.empty() && best.size() != name.size() && candidate.size() == name.size();
    if (edits < least || (edits == least && wins_tie)) {
      least = edits;
      best = candidate;
    }
  }
  return best.empty() ? "" : fmt::format("; did you mean {}?", quoted(best));
}

}  // namespace tilecast::formula
